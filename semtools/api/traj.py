"""`traj`"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, SupportsIndex, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import Between, Count, refuse_unless
from semtools.api.results import TableBlocks
from semtools.api.table_input import TableInput, find_space, open_space
from semtools.api.text_input import TextKeywords, TextOptions, Texts, is_piped, listed
from semtools.errors import UsageError
from semtools.report import Column, Report
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.text.sampling import sampling_of
from semtools.trajectories import features
from semtools.trajectories.flow import BY_SENTENCE
from semtools.trajectories.paths import TextPaths

_LONGEST_RUN = 2**24


@public
def traj(
    inputs: Texts,
    *,
    space: TableInput = None,
    max_words: Count = None,
    raw_counts: bool = False,
    extended: bool = False,
    order: bool = False,
    flow: bool = False,
    points: str | SupportsIndex | None = None,
    sample: Annotated[int | None, Between(features.FEWEST_POINTS, _LONGEST_RUN)] = None,
    step: Annotated[int | None, Between(1, _LONGEST_RUN)] = None,
    lengths: bool = False,
    path: bool = False,
    **keywords: Unpack[TextKeywords],
) -> Streamed[Table | Report]:
    """Features of the path that each text takes through a space; with `path`, its points."""
    if order and flow:
        raise UsageError("--order and --flow write different tables; give one of them")
    lectures = {"raw_counts": raw_counts, "extended": extended}
    needs = "to features, not to --path"
    refuse_unless(not path, needs, **lectures, order=order, flow=flow, lengths=lengths)
    refuse_unless(not (order or flow), "without --order and --flow", **lectures)
    refuse_unless(flow, "to --flow", points=points)
    sampling = sampling_of(sample, step)
    options = features.TrajectoryOptions(
        raw_counts, extended, order, flow, _words_in_a_point(points), sampling
    )
    items = listed(inputs)
    words = open_space(find_space(space, may_be_piped=not any(map(is_piped, items))), max_words)
    text, keys = TextOptions(keywords).open_for(words, items)
    # With no memory to keep, each very long text is spilled.
    budget = MemoryBudget(0, SpillFile())
    if path:
        steps = _steps(features.text_paths(text, keys, sampling, budget), words)
        return Report(["id", "step", "word", *words.columns], steps)
    tables = features.trajectory_tables(text, keys, words, options, budget)
    left_out = () if lengths else ("length",)
    return TableBlocks(replace(table, left_out_of_tsv=left_out) for table in tables)


def _words_in_a_point(points: str | SupportsIndex | None) -> int:
    if points in (None, "sentence", "word"):
        return 1 if points == "word" else BY_SENTENCE
    if not re.fullmatch("0*[1-9][0-9]{0,8}", str(points)):
        raise UsageError(f"--points has no '{points}'; give word, sentence or a number of words")
    return int(str(points))


def _steps(all_paths: Iterator[TextPaths], space: Table) -> Iterator[list[Column]]:
    words = np.array(space.rows, object)
    for paths in all_paths:
        ids = np.array(paths.documents.ids, object)
        for owners, steps, rows in features.path_steps(paths):
            yield [ids[owners], steps, words[rows], space.dense()[rows]]
