"""The default: which features and cost suit the training documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.classification.features import (
    FEATURE_SETS,
    Block,
    class_weighted_block,
    profile_block,
)
from semtools.classification.linear_solver import SQUARED_ERROR, SQUARED_HINGE
from semtools.classification.terms import FAMILIES

# A book has more words than this, and the input is books if they hold most of its words.
_BOOK_WORDS = 10_000
# Books are cut into samples of at least so many words, and into at most about so many samples.
_SAMPLE_WORDS, _MOST_SAMPLES = 2500, 1500
# Character n-grams take most of the time, and add little to the words of many long texts.
_SHORT_TEXT_WORDS, _SMALL_CORPUS_WORDS = 60, 400_000
# Recipes are compared on about this many words, and on as many classes as get 20 documents each.
_TRIAL_WORDS, _MOST_TRIAL_DOCUMENTS, _TRIAL_DOCUMENTS_A_CLASS = 80_000, 2000, 20
_FEWEST_TRIAL_DOCUMENTS = 80

RECIPE_NAMES = ("content", "style", "books", "verification")


@dataclass(frozen=True)
class Recipe:
    name: str
    blocks: Sequence[Block]
    cost: float
    # Whether a class's size says how likely it is. Of an author, it says only what has survived.
    trusts_sizes: bool = False
    # What its loss in the trial is multiplied by, for merits that the trial cannot see.
    handicap: float = 1
    loss: int = SQUARED_HINGE

    def __str__(self) -> str:
        sources = dict.fromkeys(block.source.rstrip("345") for block in self.blocks)
        return f"--features {self.name} ({', '.join(sources)})"


def are_books(sizes: Array) -> bool:
    """`sizes` are the documents' lengths in words."""
    return bool(sizes[sizes > _BOOK_WORDS].sum() > sizes.sum() / 2)


def is_small(sizes: Array) -> bool:
    return bool(sizes.sum() <= _SMALL_CORPUS_WORDS)


def sample_words(sizes: Array) -> int:
    """The length of the samples into which books are cut."""
    return int(max(_SAMPLE_WORDS, round(sizes.sum() / _MOST_SAMPLES, -2)))


def recipe_named(name: str, sizes: Array, class_count: int, is_raw: bool) -> Recipe:
    if name == "books":
        # It alone scores a page and a whole book alike, and ignores names.
        blocks = [profile_block("words"), profile_block("pairs")]
        return Recipe(name, blocks, cost=2, handicap=0.75, loss=SQUARED_ERROR)
    if name == "style":
        sets = ["chars", "shapes", "prefixes", "pairs"] + ["tfidf"] * (not is_raw)
        blocks = [block for each in sets for block in FEATURE_SETS[each]]
        return Recipe(name, [b for b in blocks if is_raw or not _is_raw(b.source)], cost=10)
    if name == "verification":
        # A questioned text is seldom on a training text's topic, which the trial cannot see.
        blocks = [*recipe_named("style", sizes, class_count, is_raw).blocks]
        return Recipe(name, blocks + FEATURE_SETS["frames"] * is_raw, cost=10, handicap=0.6)
    shares = {"words": 1, "prefixes": 1, "pairs": 0.7}
    if is_raw and (sizes.mean() <= _SHORT_TEXT_WORDS or is_small(sizes)):
        shares |= {"chars4": 1, "shapes5": 0.5}
    blocks = [class_weighted_block(source, share) for source, share in shares.items()]
    # Two classes tend to be opinions, which overlap more than topics do.
    return Recipe(name, blocks, cost=0.5 if class_count == 2 else 1, trusts_sizes=True)


# It is tried, but never chosen: it shows whether the classes differ in style at all.
SHAPES_ALONE = Recipe("shapes", FEATURE_SETS["shapes"], cost=10)


def style_handicap(loss_of_shapes: float, class_count: int, texts_a_class: float) -> float:
    """Below 1 if punctuation and capitals alone tell the classes apart, as they do authors.

    An author's few training texts often share a topic, which flatters content in the trial.
    Where shapes tell nothing, a narrow win for style is likelier to be chance.
    """
    least = np.interp(texts_a_class, [15, 100], [0.8, 1.05])
    return float(np.interp(loss_of_shapes / np.log(class_count), [0.7, 0.85], [least, 1.08]))


def _is_raw(source: str) -> bool:
    return FAMILIES[source].needs_raw_text


def trial_rows(classes: Array, sizes: Array, seed: int) -> Array:
    """A stratified sample of the rows, small enough to try each recipe on."""
    wanted = np.clip(_TRIAL_WORDS / max(sizes.mean(), 1), _FEWEST_TRIAL_DOCUMENTS, None)
    wanted = min(wanted, _MOST_TRIAL_DOCUMENTS)
    if len(classes) <= wanted:
        return np.arange(len(classes))
    rng, counts = np.random.default_rng(seed), np.bincount(classes)
    # A class with one row cannot be tried, so such classes come last.
    order = rng.permutation(len(counts))
    order = order[np.argsort(counts[order] < 2, kind="stable")]
    chosen = order[: int(wanted // _TRIAL_DOCUMENTS_A_CLASS)]
    share = wanted / counts[chosen].sum()
    parts = [
        rng.permutation(np.flatnonzero(classes == each))[: max(3, int(share * counts[each]))]
        for each in chosen
    ]
    return np.sort(np.concatenate(parts))
