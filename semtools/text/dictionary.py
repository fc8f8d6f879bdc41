"""simplemma's dictionaries, kept on disk as tries, which open twenty times faster.

A trie numbers its keys, so a function from words to words is an array of key numbers.
"""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from marisa_trie import Trie
from simplemma import __version__
from simplemma.strategies.dictionaries import DefaultDictionaryFactory

from semtools.runtime.caching import cache_folder, note_unusable_cache
from semtools.runtime.progress import note

# For a key that is not a form, or whose lemma is not a key.
_NO_LEMMA = -1


class Dictionary:
    """The lemma of each known form of one language."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        name = f"lemmas-{__version__}-{lang}"
        content = _cached(f"{name}.trie", lambda: _as_trie(lang))
        # Tables of key numbers are true of this very trie only.
        self._name = f"{name}-{_checksum(content).hex()}"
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

        numbers = np.frombuffer(_cached(f"{self._name}.{name}", table), np.int32).data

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


def _cached(name: str, make: Callable[[], bytes]) -> bytes:
    """A file's content, made again if missing or damaged: marisa trusts every byte it is given."""
    path = cache_folder() / name
    with suppress(OSError), open(path, "rb") as file:
        checksum, content = file.read(4), file.read()
        if content and checksum == _checksum(content):
            return content
    note("preparing the dictionary of lemmas; later runs start at once")
    content = make()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Written aside, so that no other process reads half of it.
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, name)
            draft.write_bytes(_checksum(content) + content)
            os.replace(draft, path)
    except OSError:
        note_unusable_cache()
    return content


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
