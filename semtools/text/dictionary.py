"""simplemma's dictionaries, kept on disk as tries, which open twenty times faster.

A trie numbers its keys, so a function from words to words is an array of key numbers.
"""

from collections.abc import Callable
from functools import cache, cached_property
from typing import Any

import numpy as np
from marisa_trie import Trie
from simplemma import __version__
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from semtools.runtime.caching import cached, checksum

# For a key that is not a form, or whose lemma is not a key.
_NO_LEMMA = -1
_PURPOSE = "the dictionary of lemmas"


class Dictionary:
    """The lemma of each known form of one language."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        name = f"lemmas-{__version__}-{lang}"
        content = cached(f"{name}.trie", lambda: _as_trie(lang), _PURPOSE)
        # Tables of key numbers are true of this very trie only.
        self._name = f"{name}-{checksum(content).hex()}"
        count = int(np.frombuffer(content, np.int32, 1)[0])
        self._lemma_numbers = np.frombuffer(content, np.int32, count, offset=4).data
        self._trie = Trie().frombytes(content[4 + 4 * count :])
        self._spelling = cache(self._trie.restore_key)

    def get(self, form: str) -> str | None:
        key = self._trie.get(form)
        lemma = _NO_LEMMA if key is None else self._lemma_numbers[key]
        return None if lemma == _NO_LEMMA else self._spelling(lemma)

    def size(self, lemma: str) -> int:
        """How many forms have this lemma."""
        key = self._trie.get(lemma)
        return 0 if key is None else self._sizes[key]

    def prefixes(self, word: str) -> list[str]:
        """The known words with which this one begins, the shortest first."""
        return self._trie.prefixes(word)

    def tabulated(self, function: Callable[[str], str], name: str) -> Callable[[str], str]:
        """The same function, with its results for all the known forms kept on disk."""
        number_of, spelling = self._trie.get, self._spelling

        def table() -> bytes:
            results = np.full(len(self._trie), _NO_LEMMA, np.int32)
            cells, number_of_result = results.data, cache(number_of)
            for form, number in self._trie.iteritems():
                if form.isalpha():
                    cells[number] = number_of_result(function(form), _NO_LEMMA)
            return results.tobytes()

        numbers = np.frombuffer(cached(f"{self._name}.{name}", table, _PURPOSE), np.int32).data

        def result(word: str) -> str:
            key = number_of(word)
            number = _NO_LEMMA if key is None else numbers[key]
            return function(word) if number == _NO_LEMMA else spelling(number)

        return result

    def get_dictionary(self, lang: str) -> Any:
        """Makes this a dictionary factory for simplemma's strategies."""
        return self

    @cached_property
    def _sizes(self) -> memoryview:
        lemmas = np.asarray(self._lemma_numbers)
        return np.bincount(lemmas[lemmas != _NO_LEMMA], minlength=len(lemmas)).data


def _as_trie(lang: str) -> bytes:
    """The number of keys, each key's lemma, and the trie."""
    lemma_of = dict(DefaultDictionaryFactory(cache_max_size=0).get_dictionary(lang))
    trie = Trie([*lemma_of, *set(lemma_of.values())])
    lemmas = np.full(len(trie), _NO_LEMMA, np.int32)
    lemmas[list(map(trie.get, lemma_of))] = list(map(cache(trie.get), lemma_of.values()))
    return np.int32(len(trie)).tobytes() + lemmas.tobytes() + trie.tobytes()
