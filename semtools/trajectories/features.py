"""Describing documents by the paths that they take through a space."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import background, parallel_map
from semtools.settings import text_settings
from semtools.table import Table
from semtools.text.sampling import report_samples, sampling_of
from semtools.text.tokenizer import Text
from semtools.text.translation import known_words
from semtools.trajectories.histograms import HISTOGRAM_COLUMNS, histograms, stretch_histograms
from semtools.trajectories.means import mean_columns, path_means
from semtools.trajectories.paths import Paths, TextPaths, samples_of, whole_paths

# The fewest points that give each of the lecture's series a value.
FEWEST_POINTS = 4


@dataclass(frozen=True)
class TrajectoryOptions:
    raw_counts: bool = False
    extended: bool = False
    # Describe runs of this many known words instead of whole texts.
    sample: int | None = None


def text_paths(
    text: Text,
    keys: Sequence[str],
    sample: int | None,
    budget: MemoryBudget,
    enough: int = 1,
    step: int | None = None,
) -> Iterator[TextPaths]:
    wholes = whole_paths(known_words(text, keys, sample or enough), budget)
    if not (sampling := sampling_of(sample, step)):
        yield from wholes
        return
    count = 0
    for paths in wholes:
        for samples in samples_of(paths, sampling):
            count += len(samples)
            yield samples
    report_samples(count, sampling, "known word")


def trajectory_tables(
    text: Text,
    keys: Sequence[str],
    space: Table,
    options: TrajectoryOptions,
    budget: MemoryBudget | None = None,
) -> Iterator[Table]:
    """A row for each document, in blocks. `keys` holds the token for each row of the space."""
    vectors = np.ascontiguousarray(space.dense(np.float32))
    columns = HISTOGRAM_COLUMNS + (mean_columns(vectors.shape[1]) if options.extended else [])
    settings = text_settings(text.settings) | ({"counts": "raw"} if options.raw_counts else {})
    digest = space.digest()

    def described(paths: TextPaths) -> Table:
        documents = paths.documents
        return Table(
            "features",
            _features(paths, vectors, options),
            documents.ids,
            columns,
            settings,
            labels=documents.labels if any(documents.labels) else None,
            groups=documents.groups if any(documents.groups) else None,
            row_statistics={"length": paths.lengths},
            feature_kind="trajectory",
            space_digest=digest,
        )

    all_paths = text_paths(text, keys, options.sample, budget or MemoryBudget(), FEWEST_POINTS)
    return parallel_map(described, background(all_paths))


def _features(paths: Paths, vectors: Array, options: TrajectoryOptions) -> Array:
    if options.extended and not options.raw_counts:
        lectures = stretch_histograms(paths, vectors)
    else:
        lectures = histograms(paths, vectors, options.raw_counts)
    return np.hstack([lectures, path_means(paths, vectors)]) if options.extended else lectures


def path_steps(paths: Paths) -> Iterator[tuple[Array, Array, Array]]:
    """For each point: whose it is, its place on that path from 1, and its row in the space."""
    done = 0
    for piece in paths.pieces():
        owners = np.repeat(np.arange(len(paths)), np.diff(piece.bounds))
        yield owners, done + np.arange(1, len(owners) + 1) - paths.bounds[owners], piece.rows
        done += len(owners)
