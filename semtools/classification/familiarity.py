"""Noticing a text that is unlike any training text, as one in another language is."""

from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.classification.dataset import WORDS, Dataset
from semtools.classification.encoders import Encoder
from semtools.classification.term_weights import term_statistics

_MOST_WORDS = 20_000
# A text is unfamiliar if its share of known words is below this part of the usual share.
_LEAST_RATIO = 0.4
# A short text may lack known words by chance, so every text is credited with a few.
_CREDITED_WORDS = 2


@dataclass(frozen=True)
class Familiarity:
    # Gives the share in a text of each known word: those in the most training documents.
    words: Encoder
    # The share of a new text's words that can be expected to be known.
    usual_share: float

    @classmethod
    def of(cls, dataset: Dataset, rows: Array) -> "Familiarity | None":
        """None for a table."""
        if WORDS not in dataset.values or dataset.lengths is None:
            return None
        document_frequency, totals = term_statistics(dataset, WORDS, rows)
        known = np.argsort(-document_frequency, kind="stable")[:_MOST_WORDS]
        known = known[document_frequency[known] > 0]
        if not len(known):
            return None
        # A word that one document holds would be unknown if that document were new.
        shared = totals[known][document_frequency[known] > 1].sum()
        return cls(Encoder(WORDS, "share", terms=known), shared / dataset.lengths[rows].sum())

    def is_unfamiliar(self, dataset: Dataset, rows: Array) -> Array:
        assert dataset.lengths is not None
        lengths = dataset.lengths[rows]
        known = self.words.weighed(dataset, rows).row_sums() * lengths
        return known + _CREDITED_WORDS < _LEAST_RATIO * self.usual_share * lengths
