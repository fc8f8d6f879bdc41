"""sem-classify on what a spreadsheet of short reviews holds."""

import random

import pytest

from semtools.text.labels import unified


def sentences(count, length):
    rng = random.Random(3)
    return [["".join(rng.choices("abcdefgh", k=6)) for _ in range(length)] for _ in range(count)]


def sheet(rows):
    return "label\ttext\n" + "".join(f"{label}\t{text}\n" for label, text in rows)


@pytest.mark.parametrize("missing", ["NA", "#N/A", "NaN"])
def test_a_missing_value_is_no_class(sh, missing):
    rows = zip(["good", "bad", missing] * 4, map(" ".join, sentences(12, 5)), strict=True)
    result = sh("sem-classify --report classes", sheet(rows))
    assert [(row["label"], row["total"]) for row in result.records] == [("bad", "4"), ("good", "4")]
    assert f"reading {missing} as no label" in result.err


def test_na_is_a_class_among_codes_or_in_a_model():
    assert unified(["EU", "NA", "N/A"], "en") == ["EU", "NA", ""]
    assert unified(["NA", "good"], "en", ["NA", "good"]) == ["NA", "good"]


def test_a_short_text_stays_with_its_longer_copies(sh):
    texts = [" ".join(words) for words in sentences(30, 4)]
    rows = [("ab"[n % 2], text + end) for n, text in enumerate(texts) for end in ("", " really")]
    folds = [row["fold"] for row in sh("sem-classify --report rows", sheet(rows)).records]
    assert len(folds) == 60 and folds[::2] == folds[1::2]


def test_short_texts_that_differ_in_a_word_are_not_copies(sh):
    texts = ["the food was good", "the food was bad", "i love this", "i hate this"]
    rows = zip(["good", "bad"] * 2, texts, strict=True)
    assert "duplicate" not in sh("sem-classify", sheet(rows)).err
