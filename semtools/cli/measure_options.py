"""The options that choose and tune sem-sim's measure."""

from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import typer

from semtools.cli.options import choice, refuse_unless
from semtools.cli.text_input import TextOptions
from semtools.errors import UsageError
from semtools.similarity.base import Measure, Tuning
from semtools.similarity.measures import MEASURES, Stored
from semtools.similarity.trees import ConceptTree
from semtools.table import Table
from semtools.text.languages import guess_language
from semtools.text.normalize import fold_each


@dataclass(frozen=True)
class MeasureOptions:
    measure: Annotated[str | None, choice("--measure", MEASURES, "cosine if unset.")] = None
    contexts: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Neighbours used: 10 for second, 50 for overlap."),
    ] = None
    combine: Annotated[
        str | None, choice("--combine", ("sum", "max"), "For second; sum if unset.")
    ] = None
    order: Annotated[
        int | None,
        typer.Option(min=1, max=50, metavar="N", help="For order: the power; 2 if unset."),
    ] = None
    alpha: Annotated[
        float | None,
        typer.Option(min=0, max=1, metavar="A", help="For order: mix as A·Fⁿ + (1-A)·F."),
    ] = None
    normalize: Annotated[
        bool,
        typer.Option("--normalize", help="For order: scale each term to a maximum of 1 first."),
    ] = False
    bonus: Annotated[
        float | None,
        typer.Option(
            min=0, metavar="B", help="For overlap: for being on the other's list; 1 if unset."
        ),
    ] = None
    tree: Annotated[
        str | None, typer.Option(metavar="FILE", help="For path and wup: rows of child, parent.")
    ] = None

    def __post_init__(self) -> None:
        heeded = MEASURES[self.measure or "cosine"].options
        for name, value in self._given.items():
            users = " or ".join(key for key, kind in MEASURES.items() if name in kind.options)
            refuse_unless(name in heeded, f"to --measure {users}", **{name: value})
        if "tree" in heeded and not self.tree:
            raise UsageError(f"--measure {self.measure} needs a concept tree; give --tree FILE")

    @property
    def _given(self) -> dict[str, Any]:
        given = {k: v for k, v in vars(self).items() if v is not None and v is not False}
        return {name: value for name, value in given.items() if name != "measure"}

    @property
    def needs_table(self) -> bool:
        return not self.tree and MEASURES[self.measure or "cosine"].needs_values

    def kind(self, table: Table) -> type[Measure]:
        if not self.measure and table.kind == "similarities":
            return Stored
        return MEASURES[self.measure or "cosine"]

    def settings(self, table: Table) -> dict[str, str]:
        """What a table of these scores says of itself."""
        name = self.measure or table.settings.get("measure", "cosine")
        tuning = {
            k.replace("contexts", "list-length"): str(v).lower() for k, v in self._given.items()
        }
        tuning.pop("tree", None)
        return {**table.settings, "measure": name, **tuning}

    def tuning(self, tree: ConceptTree | None, stop_words: list[str] | None) -> Tuning:
        return replace(Tuning(**self._given), tree=tree, stop_words=stop_words)

    def read_tree(self, text_options: TextOptions) -> tuple[Table, ConceptTree]:
        """A table whose rows are the tree's concepts, and the tree."""
        from semtools.formats.lists import read_tree

        names = [name for edge in read_tree(str(self.tree)) for name in edge]
        settings = bare_settings(names, text_options)
        folded = fold_each(names, settings["lang"])
        tree = ConceptTree(zip(folded[::2], folded[1::2], strict=True))
        return Table("space", np.empty((len(tree.names), 0)), tree.names, [], settings), tree


def bare_settings(words: list[str], text_options: TextOptions) -> dict[str, str]:
    """For words that come from no table."""
    lang = text_options.lang
    return {
        "lang": guess_language(" ".join(words[:2000])) if lang == "auto" else lang,
        "stem": "none",
    }
