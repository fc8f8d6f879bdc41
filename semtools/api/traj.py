"""`traj`"""

from collections.abc import Iterator
from typing import Annotated, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, refuse_unless
from semtools.api.results import TableBlocks
from semtools.api.table_input import TableInput, find_space, open_space
from semtools.api.text_input import TextKeywords, TextOptions, Texts, is_piped, listed
from semtools.report import Column, Report
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.trajectories import features
from semtools.trajectories.paths import TextPaths


@public
def traj(
    inputs: Texts,
    *,
    space: TableInput = None,
    max_words: Count = None,
    raw_counts: bool = False,
    extended: bool = False,
    sample: Annotated[int | None, Between(features.FEWEST_POINTS, 2**24)] = None,
    lengths: bool = False,
    path: bool = False,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Table | Report]:
    """Features of the path that each text takes through a space; with `path`, its points."""
    needs = "to features, not to --path"
    refuse_unless(not path, needs, raw_counts=raw_counts, extended=extended, lengths=lengths)
    items = listed(inputs)
    words = open_space(find_space(space, may_be_piped=not any(map(is_piped, items))), max_words)
    text, keys = TextOptions(keywords).open_for(words, items)
    # With no memory to keep, each very long text is spilled.
    budget = MemoryBudget(0, SpillFile())
    if path:
        steps = _steps(features.text_paths(text, keys, sample, budget), words)
        return Report(["id", "step", "word", *words.columns], steps)
    options = features.TrajectoryOptions(raw_counts, extended, sample)
    tables = features.trajectory_tables(text, keys, words, options, budget)
    return TableBlocks(tables, left_out_of_tsv=() if lengths else ("length",))


def _steps(all_paths: Iterator[TextPaths], space: Table) -> Iterator[list[Column]]:
    words = np.array(space.rows, object)
    for paths in all_paths:
        ids = np.array(paths.documents.ids, object)
        for owners, steps, rows in features.path_steps(paths):
            yield [ids[owners], steps, words[rows], space.dense()[rows]]
