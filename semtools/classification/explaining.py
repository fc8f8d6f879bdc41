"""The features that mark each class, as a person can read them."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import WORDS, joined
from semtools.classification.encoders import encoded
from semtools.classification.linear import Linear, SparseLinear
from semtools.classification.model import Model
from semtools.classification.reading import read_dataset
from semtools.classification.terms import FAMILIES
from semtools.corpus import RESERVED, corpus_of
from semtools.errors import SemError
from semtools.runtime.progress import Listener, listening
from semtools.runtime.spilling import MemoryBudget
from semtools.runtime.threads import even_parts
from semtools.sparse.csr import Csr
from semtools.text.tokenizer import Text

_CLASSES_AT_A_TIME = 64
_COMMON_WORDS = 2500


def top_features(model: Model, count: int) -> list[tuple[str, Array]]:
    """The report of the highest positive weights of each class."""
    linear = model.fitted if isinstance(model.fitted, Linear | SparseLinear) else model.contrasts
    if not linear:
        raise SemError(
            f"this {model.classifier} model is too old to list its features; train it again"
        )
    words = _single_words(model)
    names, probes = words or _own_features(model)
    # Words that start alike share most of their features, and would fill the list.
    kinds = [name[1][: FAMILIES["prefixes"].letters] for name in names] if words else names
    found = [
        (label, names[place][1], round(float(weights[place]), 4), names[place][0])
        for label, weights in zip(model.classes, _weights(linear, probes), strict=True)
        for place in islice(_best_of_each_kind(weights, kinds), count)
    ]
    types = {"label": object, "feature": object, "weight": float, "source": object}
    return [(n, np.array([row[at] for row in found], t)) for at, (n, t) in enumerate(types.items())]


def _best_of_each_kind(weights: Array, kinds: Sequence[Hashable]) -> Iterator[int]:
    """The places of positive weights, the highest first, leaving out kinds already given."""
    given = set()
    positive = np.flatnonzero(weights > 0)
    for place in positive[np.argsort(-weights[positive], kind="stable")]:
        if kinds[place] not in given:
            given.add(kinds[place])
            yield place


def _weights(linear: Linear | SparseLinear, probes: Csr) -> Iterator[Array]:
    """For each class, what each probe adds to its score."""
    for start, stop in even_parts(len(linear.bias), _CLASSES_AT_A_TIME):
        part = linear.of_classes(start, stop)
        yield from (part.scores(probes) - part.bias).T


def _single_words(model: Model) -> tuple[list[tuple[str, str]], Csr] | None:
    """Each known word as a text of its own, if the model spreads a word over several features."""
    if not (model.recipe and model.familiarity and "prefixes" in model.schema.columns):
        return None
    words = model.schema.names(WORDS, model.familiarity.words.kept_terms)
    # Rare words would borrow the weight of the character n-grams of commoner ones.
    words = words if model.recipe == "content" else words[:_COMMON_WORDS]
    words = [word for word in words if not any(map(str.isdigit, word))] or words
    text = Text(corpus_of(words), model.schema.settings)
    with listening(Listener()):
        dataset = joined(read_dataset(text, model.schema, MemoryBudget()))
    return [(WORDS, word) for word in words], encoded(
        model.encoders, dataset, np.arange(len(words))
    )


def _own_features(model: Model) -> tuple[list[tuple[str, str]], Csr]:
    """The source and name of each feature; of words alone, if the model has any."""
    columns: dict[tuple[str, str], list[int]] = {}
    for column, feature in enumerate(_feature_names(model)):
        columns.setdefault(feature, []).append(column)
    width = sum(encoder.width for encoder in model.encoders)
    names = [feature for feature in columns if _is_readable(*feature)] or list(columns)
    indices = np.array([column for name in names for column in columns[name]], np.int32)
    indptr = np.cumsum([0, *(len(columns[name]) for name in names)])
    return names, Csr(indptr, indices, np.ones(len(indices), np.float32), (len(names), width))


def _is_readable(source: str, name: str) -> bool:
    if source not in FAMILIES:
        return True
    return not FAMILIES[source].needs_raw_text and not any(mark in name for mark in RESERVED)


def _feature_names(model: Model) -> Iterator[tuple[str, str]]:
    for encoder in model.encoders:
        if encoder.vectors is not None:
            yield from (("classes", name) for name in model.classes)
        else:
            columns = np.arange(encoder.width) if encoder.terms is None else encoder.terms
            yield from ((encoder.source, n) for n in model.schema.names(encoder.source, columns))
