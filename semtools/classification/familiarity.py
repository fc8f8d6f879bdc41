"""Noticing a text that is unlike any training text, as one in another language or genre is."""

from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import WORDS, Dataset
from semtools.classification.encoders import Encoder
from semtools.classification.term_weights import term_statistics

_MOST_WORDS = 20_000
# A text is unfamiliar if its share of known words is below this part of the usual share,
_LEAST_RATIO = 0.4
# or if its share of unknown ones is twice that of the oddest training texts, and this much more.
_ODDEST, _LEAST_EXCESS = 0.99, 0.06


@dataclass(frozen=True)
class Familiarity:
    # Gives the share in a text of each known word: those in the most training documents.
    words: Encoder
    # A text with a lower share of known words is unfamiliar.
    least_share: float
    # Texts with fewer words than this are shorter than those that calibrated the model.
    short_length: float

    @classmethod
    def of(cls, dataset: Dataset, rows: Array, minds_length: bool) -> "Familiarity | None":
        """None for a table. The scores of profiles fall with length by themselves."""
        if WORDS not in dataset.values or dataset.lengths is None:
            return None
        document_frequency, _ = term_statistics(dataset, WORDS, rows)
        known = np.argsort(-document_frequency, kind="stable")[:_MOST_WORDS]
        known = known[document_frequency[known] > 0]
        if not len(known):
            return None
        # A word that one document holds would be unknown if that document were new.
        shared = Encoder(WORDS, "share", terms=known[document_frequency[known] > 1])
        lengths = dataset.lengths[rows]
        shares = shared.weighed(dataset, rows).row_sums()
        oddest = np.quantile(1 - shares, _ODDEST)
        usual = shares @ lengths / max(lengths.sum(), 1)
        least_share = max(_LEAST_RATIO * usual, 1 - oddest - max(oddest, _LEAST_EXCESS))
        short_length = float(np.quantile(lengths, 0.1)) / 2 if minds_length else 0
        return cls(Encoder(WORDS, "share", terms=known), float(least_share), short_length)

    def trust(self, dataset: Dataset, rows: Array) -> Array:
        """What the logits are multiplied by: less than 1 for short texts, and 0 without words."""
        assert dataset.lengths is not None
        return np.minimum(dataset.lengths[rows] / max(self.short_length, 1), 1) ** 0.25

    def is_unfamiliar(self, dataset: Dataset, rows: Array) -> Array:
        assert dataset.lengths is not None
        lengths = dataset.lengths[rows]
        known = self.words.weighed(dataset, rows).row_sums() * lengths
        # A short text may lack known words by chance, so it is credited with a few.
        return known + 1 + np.sqrt(lengths) / 2 < self.least_share * lengths
