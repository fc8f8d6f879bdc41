"""Removing what a typesetter or a text editor decides, so that it cannot pass for style."""

import re
from dataclasses import replace

from semtools.corpus import TextBatch
from semtools.text.tokenizer import Text

# Saved models hold terms that were spelled after these changes, so the list can never change.
_ASCII_QUOTES = bytes.maketrans(b'"`', b"''")
_TYPESET = [
    (mark.encode(), plain)
    for marks, plain in (
        ("\u2018\u2019\u201a\u201b\u201c\u201d\u201e\u201f\u2039\u203a\u00ab\u00bb", b"'"),
        ("\u00b4\u02bc\u2032\u2033\u0091\u0092\u0093\u0094", b"'"),
        ("\u2012\u2013\u2014\u2015\u0096\u0097", b" - "),
        ("\u2026", b"..."),
    )
    for mark in marks
]
_BLANK_LINES = re.compile(rb"\r[ \t\r]*\r")


def with_plain_layout(text: Text) -> Text:
    """The text with one kind of quotation mark, one dash, one ellipsis and no blank lines."""
    if text.corpus.tokenized or "pretokenized" in text.settings:
        return text
    return replace(text, corpus=replace(text.corpus, batches=map(_plain, text.corpus.batches)))


def _plain(batch: TextBatch) -> TextBatch:
    text = batch.text.translate(_ASCII_QUOTES)
    if not text.isascii():
        for mark, plain in _TYPESET:
            text = text.replace(mark, plain)
    text = text.replace(b"''", b"'").replace(b"--", b" - ")
    return replace(batch, text=_BLANK_LINES.sub(b"\r", text))
