"""Making one token of each listed phrase."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.corpus import END, RESERVED
from semtools.kernels import kernel
from semtools.text.lexicon import (
    HashTable,
    Lexicon,
    Spans,
    id_at,
    key_of,
    padded,
    slot_of,
    spans_of,
)
from semtools.text.rules import JOINER


class _Phrases(NamedTuple):
    by_token_bytes: HashTable
    longest_from_word: Array
    joined_ids: Array


class Joiner:
    """Goes left to right and takes the longest phrase that starts at each word.

    A phrase is written as tokens between spaces, and may hold punctuation, as `e <,> posta` does.
    """

    def __init__(self, phrases: Iterable[str], lexicon: Lexicon) -> None:
        split = [
            tokens for phrase in dict.fromkeys(phrases) if len(tokens := phrase.split(" ")) > 1
        ]
        ids = lexicon.intern(spans_of([token for tokens in split for token in tokens]))
        edges = running_sum(np.array([len(tokens) for tokens in split], np.int64))
        table = Lexicon()
        table.intern(Spans(padded(ids.tobytes()), 4 * edges[:-1], 4 * edges[1:]))
        joined_ids = lexicon.intern(spans_of([_joined_name(tokens) for tokens in split]))
        longest = np.zeros(len(lexicon), np.int32)
        np.maximum.at(longest, ids[edges[:-1]], np.diff(edges))
        self._phrases = _Phrases(table.table, longest, joined_ids)
        self.undecided = np.empty(0, np.int32)
        # How many tokens each of the last call's results was made of.
        self.lengths = np.empty(0, np.int32)

    def __call__(self, tokens: Array) -> Array:
        """The joined tokens. At a cut, those that may start a phrase wait for the next call."""
        source = np.concatenate([self.undecided, tokens, np.zeros(2, np.int32)])
        joined, lengths = np.empty_like(source), np.empty_like(source)
        unfinished = np.flatnonzero(source[:-2] == END).max(initial=-1) + 1
        count = _join(source, source.view(np.uint8), unfinished, self._phrases, joined, lengths)
        self.lengths = lengths[:count]
        self.undecided = source[self.lengths.sum() : -2]
        return joined[:count]


def _joined_name(tokens: list[str]) -> str:
    return JOINER.join(token for token in tokens if token not in RESERVED)


@kernel
def _join(
    tokens: Array,
    token_bytes: Array,
    unfinished: int,
    listed: _Phrases,
    joined: Array,
    lengths: Array,
) -> int:
    phrases, longest, joined_ids = listed
    size = len(tokens) - 2
    at = count = 0
    while at < size:
        token, taken = tokens[at], 1
        reach = longest[token] if token < len(longest) else 0
        if at >= unfinished and at + reach > size:
            break
        for length in range(min(reach, size - at), 1, -1):
            key = key_of(token_bytes, 4 * at, 4 * length)
            phrase = id_at(phrases, slot_of(phrases, token_bytes, 4 * at, 4 * length, key))
            if phrase >= 0:
                token, taken = joined_ids[phrase], length
                break
        joined[count], lengths[count] = token, taken
        count += 1
        at += taken
    return count
