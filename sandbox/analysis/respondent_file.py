"""What a run's copy of its respondent file says beyond the facts: its ids, and the meaning of its columns."""

from pathlib import Path

from sandbox.files.grid import fold
from sandbox.files.tables import find_column, read_table
from sandbox.personas.respondents import MEANINGFUL, Variable
from sandbox.store.run import Run


def variables(run: Run, condition: str) -> dict[str, Variable]:
    """Return each column's wording and value labels, from the file and then from the codebook."""
    population = run.manifest.conditions[condition]["population"]
    if not population["file"]:
        return {}
    how = {"sheet": population["sheet"], "encoding": population.get("encoding"), "tidy": population.get("clean", True)}
    table = read_table(run.path / population["file"], optional=MEANINGFUL, **how)
    labels, codes = table.attrs["labels"], table.attrs["codes"]
    found = {name: Variable(label=labels.get(name), values=codes.get(name, {})) for name in table}
    for name, given in population["codebook"].items():
        own = found[find_column(table, name) or name]
        found[name] = Variable(label=given["label"] or own.label, values=own.values | given["values"])
    return found


def has_real_ids(run: Run, condition: str) -> bool:
    """Generated people, and the rows of a file without `id`, are numbered too, but are nobody's twins."""
    population = run.manifest.conditions[condition]["population"]
    column = population.get("id", "id")
    return bool(population["cards"] or (column and fold(column) in map(fold, variables(run, condition))))


def is_respondent_file(run: Run, condition: str, path: Path) -> bool:
    copy = run.manifest.conditions[condition]["population"]["file"]
    return bool(copy) and path.is_file() and (run.path / copy).read_bytes() == path.read_bytes()
