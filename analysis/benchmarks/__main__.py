"""Every benchmark, or those named. Usage: python -m analysis.benchmarks [overhead latency scaling crowd embedded]"""

import sys

from analysis.benchmarks import served
from analysis.benchmarks.harness import open_rig

SERVED = {"overhead": served.overhead, "latency": served.latency, "scaling": served.scaling, "crowd": served.crowd}


def main() -> None:
    with open_rig() as rig:
        for name in sys.argv[1:] or [*SERVED, "embedded"]:
            print(f"\n# {name}", flush=True)
            if name == "embedded":
                from analysis.benchmarks.embedded import embedded  # Torch would count toward the others' memory.

                embedded(rig.folder)
            else:
                SERVED[name](rig)


if __name__ == "__main__":
    main()
