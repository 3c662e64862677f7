"""The public API is typed, lazy and documented."""

import re
import subprocess
import sys

import sandbox
from tests.helpers import ROOT, write

# Only the modules on the way to one function are read, which takes seconds rather than minutes.
CONFIG = f"""
[mypy]
mypy_path = {ROOT}
no_site_packages = true
ignore_missing_imports = true
follow_imports = skip
cache_dir = /dev/null
[mypy-sandbox,sandbox.study.runner]
follow_imports = silent
"""
PROGRAM = """import sandbox
sandbox.run_study("quickstart", max_cost=2)
sandbox.run_stuyd(1, nope=2)
sandbox.run_study("quickstart", nope=2)
sandbox.run_study("quickstart", max_cost="2")
"""


def python(*arguments):
    return subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True).stdout


def test_mypy_rejects_wrong_names_and_arguments():
    found = python("-m", "mypy", "--config-file", write("mypy.ini", CONFIG), write("program.py", PROGRAM))
    errors = re.findall(r"program.py:(\d): error: .*\[(.+)\]", found)
    assert errors == [("3", "attr-defined"), ("4", "call-arg"), ("5", "arg-type")], found


def test_importing_the_package_imports_none_of_it():
    loaded = python("-c", "import sys, sandbox; print(*sys.modules)").split()
    assert [name for name in loaded if name.startswith(("sandbox", "pandas"))] == ["sandbox"]


def test_every_export_is_used_in_an_example():
    code = "".join(re.findall(r"(?ms)^```python\n(.*?)^```", (ROOT / "docs/api.md").read_text("utf-8")))
    assert set(sandbox.__all__) - set(re.findall(r"\bsandbox\.(\w+)", code)) == set()
