"""The options that choose and tune sem-sim's measure."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from semtools.api.keywords import given, refuse_unheeded
from semtools.api.lists import pairs_in
from semtools.api.text_input import TextOptions
from semtools.errors import SemError, UsageError
from semtools.formats.lists import read_tree
from semtools.runtime.progress import Listener, listening, note
from semtools.similarity.base import Measure, MeasureOptions
from semtools.similarity.collocates import Stored
from semtools.similarity.measures import MEASURES
from semtools.similarity.trees import ConceptTree
from semtools.table import ROW_SUMS, Table
from semtools.text.normalize import fold_each
from semtools.text.rules import guessed_settings

_ROWS_EXAMINED = 150


class MeasureChoice:
    def __init__(self, measure: str | None, **keywords: Any) -> None:
        self.measure, self._given = measure, given(keywords)
        refuse_unheeded("--measure", MEASURES, [measure or "cosine"], **keywords)
        self.has_tree = "tree" in self._given
        if "tree" in MEASURES[measure or "cosine"].options and not self.has_tree:
            raise UsageError(f"--measure {measure} needs a concept tree; give --tree FILE")

    @property
    def needs_table(self) -> bool:
        return not self.has_tree and MEASURES[self.measure or "cosine"].needs_values

    def name(self, table: Table) -> str:
        """The measure given, or else the one that suits the table."""
        if table.kind == "similarities":
            return self.measure or table.settings.get("measure", "cosine")
        is_for_delta = table.feature_kind == "frequencies" and table.column_kind is None
        return self.measure or ("cosine-delta" if is_for_delta else "cosine")

    def kind(self, table: Table) -> type[Measure]:
        if not self.measure and table.kind == "similarities":
            return Stored
        if not self.measure and self.name(table) != "cosine":
            note(f"using --measure {self.name(table)}, a distance: lower is more alike")
        return MEASURES[self.name(table)]

    def settings(self, table: Table) -> dict[str, str]:
        """What a table of these scores says of itself."""
        given = {k: str(v).lower() for k, v in self._given.items() if k not in ("tree", "rare")}
        given = {name.replace("contexts", "list-length"): value for name, value in given.items()}
        inherited = {key: value for key, value in table.settings.items() if key != ROW_SUMS}
        return {**inherited, "measure": self.name(table), **given}

    def options(self, tree: ConceptTree | None, stop_words: list[str] | None) -> MeasureOptions:
        return replace(MeasureOptions(**self._given), tree=tree, stop_words=stop_words)

    def read_tree(self, text_options: TextOptions) -> tuple[Table, ConceptTree]:
        """A table whose rows are the tree's concepts, and the tree."""
        names = [name for edge in pairs_in(self._given["tree"], read_tree) for name in edge]
        settings = bare_settings(names, text_options)
        folded = fold_each(names, settings["lang"])
        tree = ConceptTree(zip(folded[::2], folded[1::2], strict=True))
        return Table("space", np.empty((len(tree.names), 0)), tree.names, [], settings), tree


def fit_to_compare(table: Table) -> Table:
    """Another program's table, in the form in which its usual measure makes sense."""
    if not table.is_foreign or "measure" in table.settings:
        return table
    if table.is_square:
        return _as_scores(table)
    if table.kind != "features":
        return table
    from semtools.clustering.points import SCALES, outweighing_column

    if not (column := outweighing_column(table)):
        return table
    note(f"comparing z-scores, since '{column}' would outweigh the other columns; see --measure")
    return replace(table, values=SCALES["standard"](table.dense()))


def _as_scores(table: Table) -> Table:
    """Distances and percentages may be whole numbers, as counts are."""
    from semtools.embedding.closeness import holds_distances

    # A table that could hold either is taken for what its numbers look like.
    with suppress(SemError):
        with listening(Listener()):
            is_distances = holds_distances(table)
        if is_distances:
            note("taking the numbers as distances, so the lowest come first")
            return replace(table, kind="similarities", settings={"measure": "distance"})
    corner = table.top(_ROWS_EXAMINED).dense()
    if table.kind == "counts" and len(corner) > 2 and (corner.diagonal() == corner.max()).all():
        note("taking the numbers as similarities, since each row's highest is with itself")
        return replace(table, kind="similarities")
    return table


def bare_settings(words: list[str], text_options: TextOptions) -> dict[str, str]:
    """For words that come from no table."""
    settings = guessed_settings(words)
    return settings if text_options.lang == "auto" else settings | {"lang": text_options.lang}
