"""Removing what a typesetter or a text editor decides, so that it cannot pass for style."""

import re
from dataclasses import replace
from functools import cache

import numpy as np

from semtools.arrays import Array
from semtools.corpus import TextBatch
from semtools.kernels import kernel
from semtools.text.characters import character, character_classes
from semtools.text.lexicon import padded
from semtools.text.tokenizer import Text

# Saved models hold terms that were spelled after these changes, so the list can never change.
_QUOTES = (
    "'\"`\u00b4\u02bc\u2032\u2033\u00ab\u00bb\u2039\u203a\u0091\u0092\u0093\u0094"
    "\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f"
)
_DASHES = "\u2012\u2013\u2014\u2015\u0096\u0097"
_OTHER, _QUOTE, _HYPHEN, _DASH, _ELLIPSIS = range(5)
_APOSTROPHE, _MINUS, _PERIOD, _SPACE = b"'-. "
_BLANK_LINES = re.compile(rb"\r[ \t\r]*\r")


def with_plain_layout(text: Text) -> Text:
    """The text with one kind of quotation mark, one dash, one ellipsis and no blank lines."""
    if text.corpus.tokenized or "pretokenized" in text.settings:
        return text
    return replace(text, corpus=replace(text.corpus, batches=map(_plain, text.corpus.batches)))


def _plain(batch: TextBatch) -> TextBatch:
    plain = np.empty(2 * len(batch.text), np.uint8)
    text = plain[: _respell(padded(batch.text), _kinds(), plain)].tobytes()
    return replace(batch, text=_BLANK_LINES.sub(b"\r", text) if b"\r" in text else text)


@cache
def _kinds() -> Array:
    kinds = np.zeros_like(character_classes())
    for marks, kind in ((_QUOTES, _QUOTE), ("-", _HYPHEN), (_DASHES, _DASH), ("\u2026", _ELLIPSIS)):
        kinds[list(map(ord, marks))] = kind
    return kinds


@kernel
def _respell(text: Array, kinds: Array, plain: Array) -> int:
    """A run of quotation marks becomes `'`, and a dash or a run of hyphens ` - `."""
    at = size = 0
    before = _OTHER
    while at < len(text) - 8:
        kind, width = character(text, at, kinds)
        if kind == _OTHER and width == 1:
            plain[np.uint64(size)] = text[np.uint64(at)]
            at, size, before = at + 1, size + 1, _OTHER
            continue
        if kind == _HYPHEN and (before == _DASH or text[at + 1] == _MINUS):
            kind = _DASH
        if kind == _QUOTE:
            plain[size] = _APOSTROPHE
            size += before != _QUOTE
        elif kind == _DASH:
            if before != _DASH:
                plain[size], plain[size + 1], plain[size + 2] = _SPACE, _MINUS, _SPACE
                size += 3
        else:
            for step in range(width):
                plain[size + step] = _PERIOD if kind == _ELLIPSIS else text[at + step]
            size += width
        at, before = at + width, kind
    return size
