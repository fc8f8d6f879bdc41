"""Print a TSV row for semtools and for each peer at each job."""

import argparse
import inspect
import os
import pkgutil
import subprocess
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from bench import groups
from bench.harness import COLUMNS, Bench


def all_groups() -> dict[str, Callable[[Bench], None]]:
    found = {}
    for entry in pkgutil.iter_modules(groups.__path__):
        module = import_module(f"bench.groups.{entry.name}")
        for name, function in vars(module).items():
            is_own = inspect.isfunction(function) and function.__module__ == module.__name__
            if (
                is_own
                and name[0] != "_"
                and list(inspect.signature(function).parameters) == ["bench"]
            ):
                found[f"{entry.name}.{name}"] = function
    return found


def main() -> None:
    known = all_groups()
    parser = argparse.ArgumentParser("python -m bench", description=__doc__, epilog=" ".join(known))
    parser.add_argument("names", nargs="*", help="groups, or their beginnings; all if none")
    parser.add_argument("--data", default=os.environ.get("SEM_DATA"), help="the unpacked corpora")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of a short job")
    arguments = parser.parse_args()
    chosen = [known[n] for n in known if n.startswith(tuple(arguments.names or [""]))]
    unpack = Path(__file__).resolve().parents[2] / "shared" / "data" / "unpack"
    if not chosen:
        parser.error("no group has that name; --help lists them")
    if not arguments.data and not unpack.exists():
        parser.error("there is no ../shared/data; name the corpora with --data")
    with tempfile.TemporaryDirectory(prefix="semtools-bench-") as scratch:
        data = Path(arguments.data or Path(scratch, "data")).resolve()
        if not arguments.data:
            subprocess.run(["sh", unpack, data], check=True)
        bench = Bench(data, Path(scratch), arguments.repeats)
        print(*COLUMNS, sep="\t")
        for group in chosen:
            group(bench)


main()
