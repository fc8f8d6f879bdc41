"""Options that mean the same in every command that has them."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from semtools.errors import UsageError
from semtools.runtime.memory import format_size, parse_size, return_large_blocks, usable_memory
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget

_LEAST_MEMORY = 200 << 20
_TIGHT_MEMORY = 2 << 30


def choice(flag: str, names: Iterable[str], help_text: str) -> Any:
    """An option whose values are the keys of a registry, so a new entry needs no change here."""
    known = list(names)

    def checked(value: str) -> str:
        if value not in known:
            raise typer.BadParameter(f"'{value}' is not one of {', '.join(known)}")
        return value

    return typer.Option(
        flag,
        parser=checked,
        metavar="NAME",
        help=f"{help_text} One of: {', '.join(known)}.",
        autocompletion=lambda: known,
    )


DocumentInputs = Annotated[
    list[str] | None,
    typer.Argument(metavar="[INPUT]...", help="Files or folders; standard input for none or -."),
]
TableInput = Annotated[
    str, typer.Argument(metavar="[TABLE]", show_default=False, help="Standard input for none or -.")
]
SpacePath = Annotated[
    str | None,
    typer.Option("-s", "--space", metavar="FILE", help="Word vectors, ours or another tool's."),
]
Seed = Annotated[
    int, typer.Option("--seed", min=0, max=2**32 - 1, metavar="N", help="Random seed.")
]
MinCount = Annotated[
    int | None,
    typer.Option(
        "--min-count",
        min=1,
        metavar="N",
        help="Drop what occurs fewer times. The default grows from 1 to 5 with the corpus.",
    ),
]
MaxWords = Annotated[
    int | None,
    typer.Option("--max-words", min=1, metavar="N", help="Keep only the N most frequent words."),
]
Vocab = Annotated[
    str | None,
    typer.Option("--vocab", metavar="FILE", help="Keep only these words, listed one a line."),
]
Labels = Annotated[
    str | None,
    typer.Option(
        "--labels", metavar="FILE", help="Keep and label the rows in this name, label list."
    ),
]
Memory = Annotated[
    str | None,
    typer.Option(
        "--memory",
        metavar="SIZE",
        help="Use at most this much, such as 600M or 4G, and spill the rest to TMPDIR. "
        "The default is half of what the process may use.",
    ),
]


def memory_budget(memory: str | None) -> MemoryBudget:
    try:
        size = parse_size(memory) if memory else max(usable_memory() // 2, _LEAST_MEMORY)
    except ValueError:
        raise UsageError(f"--memory {memory} is not a size; write it like 600M or 4G") from None
    if size < _LEAST_MEMORY:
        least = format_size(_LEAST_MEMORY)
        raise UsageError(
            f"--memory {memory} leaves no room beside Python itself; give {least} or more"
        )
    if size < _TIGHT_MEMORY:
        return_large_blocks()
    return MemoryBudget(size, SpillFile())


def refuse_unless(condition: object, needs: str, **options: object) -> None:
    """An option that would have no effect is an error, not a silent surprise."""
    given = [name for name, value in options.items() if value is not None and value is not False]
    if given and not condition:
        raise UsageError(f"--{given[0].replace('_', '-')} applies only {needs}; change or drop it")
