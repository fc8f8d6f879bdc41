"""The options that choose and tune sem-sim's measure."""

from dataclasses import replace
from typing import Any

import numpy as np

from semtools.api.keywords import given, refuse_unheeded
from semtools.api.lists import pairs_in
from semtools.api.text_input import TextOptions
from semtools.errors import UsageError
from semtools.formats.lists import read_tree
from semtools.similarity.base import Measure, Tuning
from semtools.similarity.measures import MEASURES, Stored
from semtools.similarity.trees import ConceptTree
from semtools.table import Table
from semtools.text.languages import guess_language
from semtools.text.normalize import fold_each


class MeasureOptions:
    def __init__(self, measure: str | None, **keywords: Any) -> None:
        self.measure, self._given = measure, given(keywords)
        refuse_unheeded("--measure", MEASURES, [measure or "cosine"], **keywords)
        self.has_tree = "tree" in self._given
        if "tree" in MEASURES[measure or "cosine"].options and not self.has_tree:
            raise UsageError(f"--measure {measure} needs a concept tree; give --tree FILE")

    @property
    def needs_table(self) -> bool:
        return not self.has_tree and MEASURES[self.measure or "cosine"].needs_values

    def kind(self, table: Table) -> type[Measure]:
        if not self.measure and table.kind == "similarities":
            return Stored
        return MEASURES[self.measure or "cosine"]

    def settings(self, table: Table) -> dict[str, str]:
        """What a table of these scores says of itself."""
        stored = table.settings.get("measure") if table.kind == "similarities" else None
        name = self.measure or stored or "cosine"
        tuning = {
            k.replace("contexts", "list-length"): str(v).lower() for k, v in self._given.items()
        }
        tuning.pop("tree", None)
        return {**table.settings, "measure": name, **tuning}

    def tuning(self, tree: ConceptTree | None, stop_words: list[str] | None) -> Tuning:
        return replace(Tuning(**self._given), tree=tree, stop_words=stop_words)

    def read_tree(self, text_options: TextOptions) -> tuple[Table, ConceptTree]:
        """A table whose rows are the tree's concepts, and the tree."""
        names = [name for edge in pairs_in(self._given["tree"], read_tree) for name in edge]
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
