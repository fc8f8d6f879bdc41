"""Describing documents by the paths that they take through a space."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

import numpy as np

from semtools.arrays import Array
from semtools.embedding.documents import pooling_weights
from semtools.runtime.progress import counted, note, some
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import background, parallel_map
from semtools.settings import text_settings
from semtools.table import Table
from semtools.text.sampling import Sampling, report_samples, sampled
from semtools.text.tokenizer import Text
from semtools.text.translation import known_words
from semtools.trajectories.flow import BY_SENTENCE, FLOW_COLUMNS, flow_measures
from semtools.trajectories.histograms import HISTOGRAM_COLUMNS, histograms, stretch_histograms
from semtools.trajectories.means import mean_columns, path_means
from semtools.trajectories.order import Order
from semtools.trajectories.paths import Paths, TextPaths, samples_of, whole_paths

# The fewest points that give each of the lecture's series a value.
FEWEST_POINTS = 4
_MOST_NAMED = 10
_Blocks: TypeAlias = Iterator[tuple[TextPaths, Array]]


@dataclass(frozen=True)
class TrajectoryOptions:
    """The lecture's features, unless `order` or `flow` is set."""

    raw_counts: bool = False
    extended: bool = False
    order: bool = False
    flow: bool = False
    # For `flow`: the known words in a point, or BY_SENTENCE.
    point_words: int = BY_SENTENCE
    sampling: Sampling | None = None


def text_paths(
    text: Text,
    keys: Sequence[str],
    sampling: Sampling | None,
    budget: MemoryBudget,
    enough: int = 1,
) -> Iterator[TextPaths]:
    """Paths of known words alone, whose samples count only those."""
    wholes = whole_paths(known_words(text, keys, sampling.size if sampling else enough), budget)
    if not sampling:
        yield from wholes
        return
    count = 0
    for paths in wholes:
        for samples in samples_of(paths, sampling):
            count += len(samples)
            yield samples
    report_samples(count, text, sampling, "known word")


def trajectory_tables(
    text: Text,
    keys: Sequence[str],
    space: Table,
    options: TrajectoryOptions,
    budget: MemoryBudget | None = None,
) -> Iterator[Table]:
    """A row for each document, in blocks. `keys` holds the token for each row of the space."""
    vectors, budget = np.ascontiguousarray(space.dense(np.float32)), budget or MemoryBudget()
    if options.order or options.flow:
        # Flow names the texts that have too few points, which are not words.
        enough = FEWEST_POINTS if options.order else 0
        marked = known_words(sampled(text, options.sampling), keys, enough, keep_marks=True)
        all_paths = whole_paths(marked, budget)
    else:
        all_paths = text_paths(text, keys, options.sampling, budget, FEWEST_POINTS)
    settings = text_settings(text.settings) | ({"counts": "raw"} if options.raw_counts else {})
    all_paths = background(all_paths)
    if options.order:
        order = Order(keys, vectors)
        columns, blocks = order.columns, _described(order, all_paths)
    elif options.flow:
        words = options.point_words
        settings["points"] = {BY_SENTENCE: "sentence", 1: "word"}.get(words, str(words))
        measure = partial(flow_measures, vectors, pooling_weights(space, "sif"), words)
        columns, blocks = FLOW_COLUMNS, _naming_the_short(_described(measure, all_paths), words)
    else:
        columns = HISTOGRAM_COLUMNS + (mean_columns(vectors.shape[1]) if options.extended else [])
        blocks = _described(partial(_features, vectors, options), all_paths)
    digest = space.digest()
    for paths, values in blocks:
        documents = paths.documents
        yield Table(
            "features",
            values,
            documents.ids,
            columns,
            settings,
            labels=documents.labels if any(documents.labels) else None,
            groups=documents.groups if any(documents.groups) else None,
            row_statistics={"length": paths.lengths},
            feature_kind="order" if options.order else "trajectory",
            space_digest=digest,
        )


def _described(describe: Callable[[Paths], Array], all_paths: Iterator[TextPaths]) -> _Blocks:
    return parallel_map(lambda paths: (paths, describe(paths)), all_paths)


def _naming_the_short(blocks: _Blocks, point_words: int) -> _Blocks:
    short: list[str] = []
    count = 0
    for paths, values in blocks:
        rows = np.flatnonzero(np.isnan(values).any(axis=1))
        short += [paths.documents.ids[row] for row in rows[: _MOST_NAMED - len(short)]]
        count += len(rows)
        yield paths, values
    if short:
        ways = "; --points word suits short texts, and --unit file makes a book one document"
        hint = "" if point_words == 1 else ways
        names, texts = some(short, _MOST_NAMED, count), counted(count, "document")
        note(f"empty cells for {texts} with fewer than 3 points: {names}{hint}")


def _features(vectors: Array, options: TrajectoryOptions, paths: Paths) -> Array:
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
