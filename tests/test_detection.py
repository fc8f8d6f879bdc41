"""A file is read as what it is, or refused by its name; and prose is prose."""

import io
import pickle
import tarfile
from pkgutil import resolve_name

import numpy as np
import pytest
from reading import notes_of, refusal, texts
from samples import RECORDS, zipped

from semtools.errors import SemError
from semtools.formats import detection, lists
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import Source


def tar(mode):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode=mode) as archive:
        archive.addfile(tarfile.TarInfo("texts/a.txt"))
    return file.getvalue()


def npy():
    np.save(file := io.BytesIO(), np.eye(2))
    return file.getvalue()


def test_every_format_has_a_reader_or_a_way_out():
    for entry in (*detection.MARKED, *detection.LIKELY):
        readers = {"documents": entry.documents, "tables": entry.table, "streams": entry.as_csv}
        found = [resolve_name(f"semtools.formats.{at}.{r}") for at, r in readers.items() if r]
        assert found or entry.way_out, entry.name


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.txt": "one"}), "a zip archive, not text; unpack it with unzip"),
        (tar("w"), "a tar archive, not text; unpack it with tar -xf"),
        (tar("w:gz"), "a tar archive"),
        (b"my own texts here".ljust(257, b"\0") + b"ustar\0", "a tar archive"),
        (
            zipped({"mimetype": "application/epub+zip"}),
            "an EPUB book, not text; convert it with pandoc",
        ),
        (zipped({"mimetype": "application/vnd.oasis.opendocument.text"}), "OpenDocument"),
        (zipped({"ppt/slides/slide1.xml": ""}), "a slide show"),
        (b"%PDF-1.7\n", "a PDF, not text; convert it with pdftotext"),
        (b"{\\rtf1 one}", "RTF"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Office file"),
        (b"GIF89a\1\1", "a picture"),
        (b'<?xml version="1.0"?>\n<svg><text>a</text></svg>', "a picture"),
        (b"SQLite format 3\0", "sqlite3"),
        (npy(), "a numpy array"),
        (pickle.dumps(["a"]), "a pickle"),
        (b"2 2\na " + np.float32([1, 2]).tobytes(), "word vectors"),
        (b'"A" "B" "C"\n"the" 1.5 2.5 3\n"of" 0.5 1 2\n', "a table of numbers"),
        (b"<mediawiki>\n<page></page></mediawiki>", "wikiextractor"),
        (b"% draft\n\\documentclass{article}\n", "LaTeX"),
        (b'{\n "cells": []}', "a notebook"),
        (b"@UTF8\n@Begin\n*CHI:\tmore .\n", "CHAT"),
        (b"( (S (NP (DT The) (NN cat)) (VP (VBD sat))))\n", "a treebank in brackets"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_what_is_not_prose_is_refused_by_name(sh, content, message):
    assert message in refusal(sh.write("file", content))


@pytest.mark.parametrize("command", ["sem-cooc", "sem-classify", "sem-embed", "sem-convert --info"])
def test_every_command_names_an_archive(sh, command):
    sh.write("a.zip", zipped({"a.txt": "one"}))
    assert "unpack it with unzip" in sh.fails(f"{command} a.zip")


@pytest.mark.parametrize(
    ("content", "name"),
    [("%PDF-1.4", "a PDF"), ('["a", "b"]', None), ('{"a": 1}\n', "JSON"), (RECORDS, "XML")],
)
def test_a_list_is_no_other_format(sh, content, name):
    with pytest.raises(SemError, match=f"this is {name or 'JSON'}.*, not a list"):
        lists.read_words(str(sh.write("list" if name else "list.json", content)))


def test_a_list_may_begin_with_tags(sh):
    assert lists.read_words(str(sh.write("vocab", "<s>\n</s>\n<unk>\n"))) == [
        "<s>",
        "</s>",
        "<unk>",
    ]


@pytest.mark.parametrize(
    "content",
    [
        "word1 word2 word3 word1\n",
        "word1 word2\nword2 word1\n",
        "Prices rise\nShares rose, he said\nBonds fell, she said\nGold held, they said\n",
        "Well, that is all\nYes, I know it\nNo, not now please\n",
        "<b>Great</b> film\nnot so great\n",
        "<s> the cat sat </s>\n<s> a <unk> ran </s>\n",
        "<ali> hello there\n<can> hi\n",
        "\tAn indented line of prose\n\tAnd one more of them\n",
        "The cat sat on the mat\tKedi halının üstüne oturdu işte\n"
        "It was a very warm day\tÇok sıcak bir gündü o gün\n",
        "12 7 3 12\n7 7 1 3\n3 1 12 9\n",
        "In 1999, 2000, 2001 it rose\nand in 2002, 2003, 2004 it fell\nby 3.5, 4.5 and 6 points\n",
        "[1] A footnote\n{braces} too\n",
        "PAR1 is a gene\nID3 is an algorithm\n",
        "Start each line with __label__x to label it\nand then train\nand test\n",
    ],
)
def test_prose_is_prose(sh, content):
    path = sh.write("a.txt", content)
    assert texts(path) == [" ".join(line.split()) for line in content.splitlines()]
    assert not notes_of(path)
    with Source(str(path)) as source:
        assert not detection.holds_counts(source)
        assert content[0].isdigit() or not detection.holds_features(source, ReadOptions())
