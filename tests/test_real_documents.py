"""Other people's files give the text that their own tools read from them."""

import json
import unicodedata

import pytest
from reading import documents, notes_of, refusal, spaced, texts

from semtools.formats import detection
from semtools.formats.documents.options import ReadOptions
from semtools.formats.streams.sources import Source


@pytest.fixture
def files(data):
    return data / "files"


def labelled(path, **options):
    return [(label, spaced(text)) for _, label, _, text in documents(path, **options)]


def test_csv_spectrum(files):
    for path in sorted(files.glob("csv/*.csv")):
        records = json.loads(path.with_suffix(".json").read_text())
        records = records if isinstance(records, list) else [records]
        for field in records[0]:
            expected = [spaced(record[field]) for record in records]
            assert texts(path.with_suffix(".json"), text=field) == expected
            # The collection's own answer has another number than its CSV.
            if field != "Contact Phone Number":
                assert texts(path, text=field) == expected, (path.name, field)


def test_json_lines(files):
    for path in files.glob("jsonl/*"):
        records = map(json.loads, path.read_text().splitlines())
        assert labelled(path) == [(r.get("label", ""), spaced(r["text"])) for r in records]


def test_treebanks(files):
    import conllu

    for path in files.glob("conllu/*"):
        sentences = conllu.parse(path.read_text())
        assert [d[0] for d in documents(path)] == [s.metadata["sent_id"] for s in sentences]
        words = [[w["form"] for w in s if isinstance(w["id"], int)] for s in sentences]
        tokens = [text.split() for text in texts(path, pretokenized=True)]
        assert tokens == [[word.replace(" ", "_") for word in own] for own in words]


def test_arff_with_text(files):
    import arff

    for path in files.glob("weka/Reuters*"):
        rows = arff.loads(path.read_text())["data"]
        assert labelled(path) == [(label, spaced(text)) for text, label in rows]


def test_subtitles(files):
    import pysubs2

    cues = pysubs2.load(str(path := files / "real/film.srt"))
    assert texts(path) == [spaced(cue.plaintext) for cue in cues]


def test_tei(files):
    from lxml import etree

    text = etree.parse(path := files / "real/novel.xml").find("{*}text")
    for page_break in text.iter("{*}pb"):
        page_break.text = " "
    assert texts(path) == [spaced(text.xpath("string()"))]


def test_wikiextractor(files):
    lines = (path := files / "real/wiki_00").read_text().split("\n")
    assert [d[0] for d in documents(path)] == [n.split('"')[1] for n in lines if n[:5] == "<doc "]
    said = [spaced(line) for line in lines if not line.startswith(("<doc ", "</doc>"))]
    assert " ".join(texts(path)).split() == " ".join(said).split()


def test_word(files):
    import docx

    path = files / "real/party.docx"
    paragraphs = [spaced(p.text) for p in docx.Document(path).paragraphs]
    assert list(filter(None, texts(path, unit="paragraph"))) == list(filter(None, paragraphs))


def test_data_frames(files):
    import pandas

    for name, frame, label, text in [
        ("news.parquet", pandas.read_parquet, "Category", "Article"),
        ("test2.xlsx", lambda path: pandas.read_excel(path, engine="openpyxl"), "colour", "text"),
        ("eticaret_min.csv", lambda path: pandas.read_csv(path, sep=";"), "Durum", "Metin"),
    ]:
        rows = frame(files / "real" / name).astype(object).fillna("")
        labels = [unicodedata.normalize("NFC", str(cell)) for cell in rows[label]]
        assert labelled(files / "real" / name) == list(
            zip(labels, map(spaced, rows[text]), strict=True)
        )


def test_html(files):
    from lxml import html

    for path in files.glob("html/*"):
        page = html.parse(path, html.HTMLParser(encoding="iso-8859-1")).getroot()
        for unseen in page.xpath("//style|//script"):
            unseen.drop_tree()
        assert "".join(texts(path)[0].split()) == "".join(page.text_content().split())


def test_the_rest_is_refused_by_name(files):
    named = {"real/*.zip": "zip", "real/*.gz": "tar", "real/*.pdf": "PDF", "npz/*": "NPZ"}
    named |= {"mtx/*": "MatrixMarket", "real/stylo*": "table of numbers", "weka/[a-z]*": "ARFF"}
    named |= {"vec/*.vec": "word vectors", "vec/*_vectors.bin": "word vectors"}
    for pattern, name in named.items():
        for path in files.glob(pattern):
            assert name in refusal(path).partition("this is")[2], path


def test_no_text_of_the_corpora_is_taken_for_anything_else(data):
    folders = ("en/c50/train", "en/novels", "tr/1150haber", "files/real/langs")
    for path in (p for folder in folders for p in (data / folder).rglob("*") if p.is_file()):
        with Source(str(path), "cp1254") as source:
            assert detection.detect(source, ReadOptions()) is detection.PLAIN, path
            assert not detection.holds_counts(source), path
            assert not detection.holds_features(source, ReadOptions()), path
    assert not notes_of(data / "en/c50/train/MureDickie/11265newsML.txt")
