"""sem-traj"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated

import numpy as np
import typer

from semtools.cli import options
from semtools.cli.output import TableOutput
from semtools.cli.table_input import open_space, space_path
from semtools.cli.text_input import TextOptions
from semtools.formats.streams.sources import STANDARD_INPUT
from semtools.formats.tables.tsv_writer import Column
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.trajectories import features as trajectories
from semtools.trajectories.paths import TextPaths


def main(
    *,
    inputs: options.DocumentInputs = None,
    space_file: options.SpacePath = None,
    max_words: options.MaxWords = None,
    raw_counts: Annotated[
        bool, typer.Option("--raw-counts", help="Counts, not shares. They reveal a text's length.")
    ] = False,
    extended: Annotated[
        bool, typer.Option("--extended", help="Add our own features, free of a text's length.")
    ] = False,
    sample: Annotated[
        int | None,
        typer.Option(
            min=trajectories.FEWEST_POINTS,
            max=2**24,
            metavar="N",
            help="Cut texts into runs of N known words, grouped by text; drop what is left over.",
        ),
    ] = None,
    lengths: Annotated[
        bool, typer.Option("--lengths", help="Add the length column to TSV. NPZ always has it.")
    ] = False,
    raw_path: Annotated[
        bool, typer.Option("--path", help="Write the path itself, a row for each word.")
    ] = False,
    text_options: TextOptions,
    output: TableOutput,
) -> None:
    """Describe each text by the path that its words take through a space.

    Words without a vector are skipped. Five series are measured along the path: d1, d2 and d3,
    the distances to the next three words, and a12 and a23, the angles at the middle of words
    (1, 2, 3) and (1, 3, 4), from 0 for straight back to 1 for straight on. Each gives a histogram
    of ten equal bins from its minimum to its maximum. These extremes spread as a text grows, so
    --extended, whose rows must not tell length, averages the histograms over 50-word stretches.

    Columns:
      id          the document, then its label and group if it has them
      length      with --lengths, the words in the text, for sem-classify's length baseline
      d1_value1   the centre of a bin; up to d1_value10, and so for each series
      d1_freq1    the share of the series in that bin
      centre1     with --extended, the mean position on axis 1; likewise for each axis
      stride1     the mean size of a step along axis 1
      heading1_2  the mean product of a step's direction on axes 1 and 2; up to axis 32
      reach4_8    the mean distance covered in 4 steps, on the first 8 axes
      return4     the share of points where the path was 4 steps before
      step, word  with --path, a point's place and word; its coordinates follow

    Examples:
      sem-traj -s space.npz columns/ | sem-classify --classifier all
      sem-traj -s space.npz --extended columns/ | sem-classify
      sem-traj -s space.npz --sample 4 --lengths columns/ > samples.tsv
      echo "kedi köpek elma" | sem-traj -s space.npz --path
    """
    options.refuse_unless(
        not raw_path,
        "to features, not to --path",
        raw_counts=raw_counts,
        extended=extended,
        lengths=lengths,
        npz=output.is_npz(),
    )
    reads_pipe = not inputs or STANDARD_INPUT in inputs
    space = open_space(space_path(space_file, may_be_piped=not reads_pipe), max_words)
    text, keys = text_options.open_for(space, inputs)
    # With no memory to keep, the store spills each very long text.
    budget = MemoryBudget(0, SpillFile())
    if raw_path:
        steps = _steps(trajectories.text_paths(text, keys, sample, budget), space)
        output.report(["id", "step", "word", *space.columns], steps)
        return
    describing = trajectories.TrajectoryOptions(raw_counts, extended, sample)
    tables = trajectories.trajectory_tables(text, keys, space, describing, budget)
    output.stream(
        tables if lengths or output.is_npz() else (replace(t, row_statistics={}) for t in tables)
    )


def _steps(all_paths: Iterator[TextPaths], space: Table) -> Iterator[list[Column]]:
    words = np.array(space.rows, object)
    for paths in all_paths:
        ids = np.array(paths.documents.ids, object)
        for owners, steps, rows in trajectories.path_steps(paths):
            yield [ids[owners], steps, words[rows], space.dense()[rows]]
