"""The passage of a found document that best answers a query."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from semtools.arrays import Array, unit_rows
from semtools.corpus import TextBatch, corpus_of
from semtools.embedding.search import word_weights
from semtools.runtime.progress import Listener, listening
from semtools.text.tokenizer import Text
from semtools.text.translation import known_words

# Of each document; a long novel fits.
_MOST_BYTES = 1 << 22
_MOST_LETTERS = 300
# From 10 words up to the end of a sentence, or 30 words.
_PASSAGE = re.compile(r"\S+(?: \S+){0,9}(?:(?<![.!?]) \S+){0,20}")
_SPACE_OR_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")


def with_bodies(text: Text) -> tuple[Text, deque[bytes]]:
    """The same text, and a queue that gets each document's bytes as it is read."""
    bodies: deque[bytes] = deque()

    def batches() -> Iterator[TextBatch]:
        unfinished = b""
        for batch in text.corpus.batches:
            pieces = batch.text.split(b"\n")
            pieces[0] = unfinished + pieces[0][: max(_MOST_BYTES - len(unfinished), 0)]
            unfinished = pieces.pop()
            bodies.extend(pieces)
            yield batch

    return replace(text, corpus=replace(text.corpus, batches=batches())), bodies


def _rows_by_text(texts: list[str], like: Text, keys: list[str]) -> list[Array]:
    """The known words of each short text, which is read as `like` is."""
    text = replace(like, corpus=replace(corpus_of(texts), tokenized=like.corpus.tokenized))
    with listening(Listener()):
        [known] = known_words(text, keys)
    return np.split(known.rows, known.ends[:-1])


def snippets(
    bodies: list[bytes], queries: list[Array], text: Text, keys: list[str], vectors: Array
) -> list[str]:
    """For each body, the passage whose words come nearest to those of its query.

    A query is places in `keys`, which may go on past the words that have vectors.
    """
    passages = {
        body: _PASSAGE.findall(_SPACE_OR_CONTROL.sub(" ", body.decode(errors="ignore")))
        for body in dict.fromkeys(bodies)
    }
    every = [passage for own in passages.values() for passage in own]
    rows_of = dict(zip(every, _rows_by_text(every, text, keys), strict=True))

    def directions(words: Array) -> Array:
        return unit_rows(vectors.take(words, axis=0, mode="clip")) * (words < len(vectors))[:, None]

    def snippet(own: list[str], query: Array) -> str:
        rows = [rows_of[passage] for passage in own]
        words, places = np.unique(np.concatenate(rows), return_inverse=True)
        cosines = np.maximum(directions(words) @ directions(query).T, words[:, None] == query)
        nearest = np.zeros((len(own), len(query)))
        np.maximum.at(nearest, np.repeat(range(len(own)), list(map(len, rows))), cosines[places])
        # Cubed, so that a word of the query counts for much more than one that is merely related.
        scores = nearest**3 @ word_weights(query, len(vectors))
        return _marked(own, int(scores.round(4).argmax()))

    return [snippet(passages[body], query) for body, query in zip(bodies, queries, strict=True)]


def _marked(passages: list[str], place: int) -> str:
    """The passage, with an ellipsis where it cuts a sentence."""
    passage, stops = passages[place], (".", "!", "?")
    is_cut_before = place > 0 and not passages[place - 1].endswith(stops)
    is_cut_after = place + 1 < len(passages) and not passage.endswith(stops)
    is_cut_after |= len(passage) > _MOST_LETTERS
    return "…" * is_cut_before + passage[:_MOST_LETTERS] + "…" * is_cut_after
