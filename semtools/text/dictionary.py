"""simplemma's dictionaries, kept on disk as tries, which open twenty times faster.

The file holds a checksum, the number of keys, each key's lemma as a key number, and the trie.
"""

import os
import zlib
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

# For a key that is a lemma but not a form.
_NO_LEMMA = -1


class Dictionary:
    """The lemma of each known form of one language."""

    def __init__(self, lang: str) -> None:
        self.lang = lang
        path = cache_folder() / f"lemmas-{__version__}-{lang}.trie"
        content = _stored(path) or _prepared(lang, path)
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

    def get_dictionary(self, lang: str) -> Any:
        """Makes this a dictionary factory for simplemma's strategies."""
        return self

    @cached_property
    def _sizes(self) -> memoryview:
        lemmas = np.asarray(self._lemma_numbers)
        return np.bincount(lemmas[lemmas != _NO_LEMMA], minlength=len(lemmas)).data


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _stored(path: Path) -> bytes | None:
    """The content, unless it is missing or damaged: marisa trusts every byte that it is given."""
    with suppress(OSError), open(path, "rb") as file:
        checksum, content = file.read(4), file.read()
        return content if checksum == _checksum(content) else None
    return None


def _prepared(lang: str, path: Path) -> bytes:
    note("preparing the dictionary of lemmas; later runs start at once")
    lemma_of = dict(DefaultDictionaryFactory(cache_max_size=0).get_dictionary(lang))
    trie = Trie([*lemma_of, *set(lemma_of.values())])
    lemmas = np.full(len(trie), _NO_LEMMA, np.int32)
    lemmas[list(map(trie.get, lemma_of))] = list(map(cache(trie.get), lemma_of.values()))
    content: bytes = np.int32(len(trie)).tobytes() + lemmas.tobytes() + trie.tobytes()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # Written aside, so that no other process reads half of it.
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(_checksum(content) + content)
            os.replace(draft, path)
    except OSError:
        note_unusable_cache()
    return content
