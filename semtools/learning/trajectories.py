"""Describing documents by the paths that they take through a space."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.learning.paths import Paths, samples_of, whole_paths
from semtools.learning.traj_histograms import HISTOGRAM_COLUMNS, histograms
from semtools.table import Table
from semtools.tape import Store
from semtools.text.tokenizer import Text
from semtools.text.translation import known_words
from semtools.threads import background, parallel_map

# The fewest points that give each of the lecture's series a value.
FEWEST_POINTS = 4


@dataclass(frozen=True)
class Describing:
    raw_counts: bool = False
    extended: bool = False
    # Describe runs of this many known words instead of whole texts.
    sample: int | None = None


def text_paths(
    text: Text, keys: Sequence[str], sample: int | None, store: Store, enough: int = 1
) -> Iterator[Paths]:
    batches = known_words(text, keys, sample or enough)
    wholes = whole_paths(((r, e, d, np.diff(e, prepend=0)) for r, e, d in batches), store)
    if not sample:
        yield from wholes
        return
    found = False
    for paths in wholes:
        for samples in samples_of(paths, sample):
            found = True
            yield samples
    if not found:
        raise SemError(f"no text has {sample:,} known words; give a smaller --sample")


def trajectory_tables(
    text: Text, keys: Sequence[str], space: Table, options: Describing, store: Store | None = None
) -> Iterator[Table]:
    """A row for each document, in blocks. `keys` holds the token for each row of the space."""
    vectors = np.ascontiguousarray(space.dense(np.float32))

    def described(paths: Paths) -> Table:
        documents = paths.documents
        return Table(
            "features",
            histograms(paths, vectors, options.raw_counts),
            documents.ids,
            HISTOGRAM_COLUMNS,
            labels=documents.labels if any(documents.labels) else None,
            groups=documents.groups if any(documents.groups) else None,
            facts={"length": paths.lengths},
        )

    all_paths = text_paths(text, keys, options.sample, store or Store(), FEWEST_POINTS)
    return parallel_map(described, background(all_paths))


def path_steps(paths: Paths) -> Iterator[tuple[Array, Array, Array]]:
    """For each point: whose it is, its place on that path from 1, and its row in the space."""
    done = 0
    for piece in paths.pieces():
        owners = np.repeat(np.arange(len(paths.documents)), np.diff(piece.bounds))
        yield owners, done + np.arange(1, len(owners) + 1) - paths.bounds[owners], piece.rows
        done += len(owners)
