"""Cutting documents into samples, against slices of their words."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from semtools.corpus import Corpus, Documents, TextBatch
from semtools.errors import SemError, UsageError
from semtools.text.sampling import Sampling, sampled, sampling_of
from semtools.text.tokenizer import Text


def batch(text, *ids, label="", group=""):
    return TextBatch(text.encode(), Documents(list(ids), [label] * len(ids), [group] * len(ids)))


def cut(batches, size, step=None, tokenized=None, keep_short=False):
    """Each sample's id, label, group and text."""
    text = Text(Corpus(iter(batches), tokenized), {"lang": "en"})
    samples = []
    for part in sampled(text, sampling_of(size, step), keep_short).corpus.batches:
        names, lines = part.documents, part.text.decode().split("\n")[:-1]
        samples += zip(names.ids, names.labels, names.groups, lines, strict=True)
    return samples


def test_samples_keep_their_spelling_and_punctuation():
    book = batch('"Çay, Ali?" It\'s cold.\rNo more now\n', "book", label="ann")
    assert cut([book], 3, 2) == [
        ("book#1", "ann", "book", '"Çay, Ali?" It\'s'),
        ("book#2", "ann", "book", "It's cold.\rNo"),
        ("book#3", "ann", "book", "No more now"),
    ]


def test_marks_of_tokenised_text_are_not_words_but_dropped_words_are():
    tokens = batch("a <,> <_> <.> b c <.> d\n", "x", group="g")
    assert cut([tokens], 2, tokenized={"lang": "en"}) == [
        ("x#1", "", "g", "a <,> <_> <.>"),
        ("x#2", "", "g", "b c <.>"),
    ]


@given(
    st.lists(st.integers(0, 25), max_size=4),
    st.integers(1, 8),
    st.integers(1, 12),
    st.integers(1, 9),
)
def test_samples_are_slices_however_batches_cut_the_documents(lengths, size, step, batch_words):
    texts = {f"d#{n}": [f"w{n}x{i}" for i in range(k)] for n, k in enumerate([*lengths, size])}
    batches = []
    for name, words in texts.items():
        for start in range(0, len(words) + 1, batch_words):
            piece = "".join(f" {word}" for word in words[start : start + batch_words])
            batches.append(batch(piece + "\n" * (start + batch_words > len(words)), name))
    expected = [
        (name, first + 1, first + size, words[first : first + size])
        for name, words in texts.items()
        for first in range(0, len(words) - size + 1, step)
    ]
    ids, _, _, lines = zip(*cut(batches, size, step), strict=True)
    places = Sampling(size, step).locate(ids)
    assert list(zip(*places, map(str.split, lines), strict=True)) == expected


def test_several_documents_in_a_batch():
    samples = cut([batch("a b c\n\nd\ne f", "1", "2", "3", "4"), batch(" g h\n", "4")], 2)
    assert [(s[0], s[3]) for s in samples] == [("1#1", "a b"), ("4#1", "e f"), ("4#2", "g h")]


def test_a_short_document_can_be_kept_whole():
    samples = cut([batch("a", "x"), batch(" b.\n\nc d e f\n", "x", "y", "z")], 3, keep_short=True)
    assert [(s[0], s[3]) for s in samples] == [("x#1", "a b."), ("y#1", ""), ("z#1", "c d e")]


def test_refusals():
    with pytest.raises(SemError, match=r"no text has 3 words.*--unit file"):
        cut([batch("a b\n", "x")], 3)
    with pytest.raises(UsageError, match="give --sample too"):
        sampling_of(None, 5)
    with pytest.raises(UsageError, match="1 or more"):
        sampling_of(5, 0)
