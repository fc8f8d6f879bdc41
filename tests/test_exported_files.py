"""Files as R, pandas, taggers and caption tools write them."""

import json
import random
from xml.etree import ElementTree

import numpy as np
import pandas
import pytest
from reading import documents, notes_of, refusal, spaced, texts

import semtools
from semtools.formats import lists
from semtools.formats.documents.xml_words import _bare_words

FRAME = pandas.DataFrame(
    {"doc_id": ["a", "b"], "text": ['She said "no" twice', "He ran home"], "label": ["x", None]}
)
EXPECTED = [("a", "x", "", 'She said "no" twice'), ("b", "", "", "He ran home")]
R_TABLE = (
    '"doc_id"|"text"|"label"\n"1"|"a"|"She said \\"no\\" twice"|"x"\n"2"|"b"|"He ran home"|NA\n'
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.txt", R_TABLE.replace("|", " ")),
        ("d.txt", R_TABLE.replace("|", "\t")),
        ("d.csv", '"",' + R_TABLE.replace("|", ",").replace('\\"', '""')),
        ("d.txt", FRAME.to_csv(sep="|", index=False)),
        ("d.csv", FRAME.to_csv()),
        ("d.json", FRAME.to_json()),
        ("d.json", FRAME.to_json(orient="table")),
        ("d.json", FRAME.set_index("doc_id").to_json(orient="index")),
    ],
)
def test_a_data_frame_of_texts_however_it_is_saved(sh, name, content):
    assert documents(sh.write(name, content)) == EXPECTED


def test_the_questions_of_a_form_are_its_header(sh):
    rows = "".join(f"2024/01/{10 + n} 9:00,I liked it a lot {n},{'FM'[n % 2]}\n" for n in range(12))
    found = documents(sh.write("f.csv", f"Time,What did you think of the book?,Your sex?\n{rows}"))
    assert (len(found), found[0]) == (12, ("1", "F", "", "I liked it a lot 0"))


@pytest.mark.parametrize(
    ("name", "content", "way_out"),
    [
        ("a.mht", "MIME-Version: 1.0\n", "as HTML"),
        ("a.xml", '<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?>\n<a/>', ".xlsx"),
    ],
)
def test_other_ways_in_which_office_saves_are_refused(sh, name, content, way_out):
    assert way_out in refusal(sh.write(name, content))


def test_a_numbered_data_frame_is_a_table_and_no_report(sh):
    frame = pandas.DataFrame(np.random.default_rng(0).random((5, 3)), columns=list("xyz"))
    sh("sem-plot -o map.txt", frame.to_csv())
    assert "4" in (sh.folder / "map.txt").read_text()


def test_a_row_of_totals_is_no_document(sh):
    path = sh.write("d.csv", "id,text,label\n1,a fine film,5\n2,,1\nTotal,,6\n")
    assert [document[:2] for document in documents(path)] == [("1", "5"), ("2", "1")]


def test_na_is_a_label_unless_r_wrote_it_bare(sh):
    for content in ("text,label\nin Ohio,NA\n", '"text","label"\n"in Ohio","NA"\n'):
        assert documents(sh.write("d.csv", content))[0][1] == "NA"


def test_an_object_with_a_text_is_not_a_wrapper_of_its_list(sh):
    messages = [{"text": "first one"}, {"text": "second one"}]
    export = {"name": "Our chat", "id": 5, "messages": messages}
    assert texts(sh.write("a.json", json.dumps(export))) == ["first one", "second one"]
    assert texts(sh.write("a.json", json.dumps(export | {"text": "Own"}))) == ["Own"]


@pytest.mark.parametrize(
    "content",
    ['"","x"\n"1","cat"\n"2","dog"\n', '"x"\n"1" "cat"\n"2" "dog"\n', ",0\n0,cat\n1,dog\n"],
)
def test_row_numbers_are_not_the_words_of_a_list(sh, content):
    assert lists.read_words(str(sh.write("words", content))) == ["cat", "dog"]


def test_words_of_a_document_term_matrix_are_not_headings(sh):
    words = [*(f"w{at}x" for at in range(30)), "text", "name", "class", "group"]
    words += [f"v{at}x" for at in range(30)]
    counts = np.random.default_rng(0).integers(0, 9, (4, len(words)))
    frame = pandas.DataFrame(counts, pandas.Index(list("abcd"), name="doc_id"), words)
    table = semtools.load(sh.write("dtm.csv", frame.assign(label=list("xxyy")).to_csv()))
    assert (table.rows, table.columns, table.labels) == (list("abcd"), words, list("xxyy"))
    assert np.array_equal(table.to_numpy(), counts)
    assert "table of numbers" in sh.fails("sem-freq dtm.csv")
    assert sh("sem-classify dtm.csv --folds 2").records[0]["total"] == "4"


@pytest.mark.parametrize("header", ["document,term,count", "Docs,Terms,Freq"])
def test_tidy_counts_are_words_by_documents(sh, header):
    content = f"{header}\nd1,cat,3\nd1,dog,1\nd2,cat,2\nTotal,,6\n"
    table = semtools.load(sh.write("t.csv", content))
    assert (table.rows, table.columns) == (["cat", "dog"], ["d1", "d2"])
    assert (table.to_numpy().tolist(), table.column_kind) == ([[3, 2], [1, 0]], "documents")


def test_pairs_that_r_numbered(sh):
    content = '"item1" "item2" "n"\n"1" "a" "b" 3\n"2" "b" "a" 3\n'
    assert semtools.load(sh.write("t.txt", content)).to_numpy().tolist() == [[0, 3], [3, 0]]


def test_rated_texts_are_not_a_table_of_numbers(sh):
    rows = "no,review,stars\n1,it came late and was broken,1\n2,just what I had hoped for,5\n"
    assert "start with sem-cooc" in sh.fails("sem-cluster", rows)
    assert sh("sem-convert", rows.replace(",5\n", ",0.5\n")).rows


def test_a_data_frame_is_a_table():
    frame = pandas.DataFrame({"x": [0.1, 2.5], "y": [3, 4]}, ["7", "b"])
    for given in (frame, frame.reset_index()):
        table = semtools.convert(given)
        assert (table.rows, table.to_numpy().tolist()) == (["7", "b"], [[0.1, 3], [2.5, 4]])


def test_sentences_with_a_text_field_are_records(sh):
    sentence = '<sentence id="s{0}"><text>Line {0}</text><terms><term to="4"/></terms></sentence>'
    path = sh.write("a.xml", f"<sentences>{sentence.format(1)}{sentence.format(2)}</sentences>")
    assert documents(path) == [("s1", "", "", "Line 1"), ("s2", "", "", "Line 2")]


def test_xml_that_is_indented_with_tabs_is_no_vertical_file(sh):
    doc = "<doc>\n\t<label>x</label>\n\t<text>Some words</text>\n</doc>\n"
    assert texts(sh.write("a.xml", f"<all>\n{doc * 3}</all>\n")) == ["Some words"] * 3


WORDS = '<wf hw="cat">Cats</wf><w pos="V" lemma=\'be\'>are</w><w lemma="it"><b>I</b>t</w><pc>!</pc>'


@pytest.mark.parametrize(
    "frame", ["<book><s>{0}</s></book>", "<all><doc>{0}</doc><doc><s>{0}</s></doc></all>"]
)
def test_words_and_lemmas_of_any_xml(sh, frame):
    path = sh.write("a.xml", frame.format(WORDS))
    assert set(texts(path)) == {"Cats are It !"}
    assert set(texts(path, text="lemma")) == {"cat be it !"}
    assert "no lemmas" in notes_of(sh.write("a.xml", frame.format("<w>a</w>")), text="lemma")


def test_baring_words_keeps_the_text_wherever_a_chunk_ends():
    pieces = [
        WORDS,
        "<w/>",
        '<w lemma="a>b">c</w>',
        "<word>d</word>",
        '<w\nlemma="e">f</w>',
        "<w />",
    ]
    rng = random.Random(0)

    def words(xml):
        return spaced(" ".join(ElementTree.fromstring(xml).itertext()))

    for _ in range(200):
        xml = f"<s>{''.join(rng.choices(pieces, k=5))}</s>".encode()
        cut, bare = rng.randrange(len(xml)), b""
        for chunk in (xml[:cut], xml[cut:]):
            room = np.empty(len(chunk), np.uint8)
            bare += room[: _bare_words(np.frombuffer(chunk, np.uint8), 0, room)].tobytes()
        assert (words(bare), bare.count(b"\n")) == (words(xml), xml.count(b"\n"))


def test_a_vertical_file_of_speeches_with_normalised_spellings(sh):
    speech = (
        '<speech id="u{}" party="A">\n<paragraph>\n<sentence>\nCats\tcats\tcat\nwent\twent\tgo\n'
        "</sentence>\n<sentence>\nhome\thome\thome\n</sentence>\n</paragraph>\n</speech>\n"
    )
    path = sh.write("a", '<note type="head"/>\n' + speech.format(1) + speech.format(2))
    assert [document[:2] for document in documents(path, label="party")] == [
        ("u1", "A"),
        ("u2", "A"),
    ]
    assert texts(path, text="lemma") == ["cat go home"] * 2
    assert texts(path, unit="line") == ["Cats went", "home"] * 2
    assert texts(path, unit="paragraph") == ["Cats went home"] * 2


@pytest.mark.parametrize(
    "content",
    [
        "-DOCSTART- -X- O\n\nThe DT O\ncats NNS O\nof IN O\nRome NNP B-LOC\nslept VBD O\n. . O\n\n"
        "Go VB O\n! . O\n",
        "The/DT cats/NNS of/IN Rome/NNP slept/VBD ./.\nGo/VB !/.\n",
        "The_DT cats_NNS of_IN Rome_NNP slept_VBD ._.\nGo_VB !_.\n",
    ],
)
def test_a_taggers_tags_are_not_words(sh, content):
    assert texts(sh.write("tagged.txt", content)) == ["The cats of Rome slept .", "Go !"]


def test_tags_stay_on_pretokenized_words(sh):
    content = "a_X b_X c_X d_X e_X f_X g_X ._."
    assert texts(sh.write("tagged.txt", content), pretokenized=True) == [content]


@pytest.mark.parametrize(
    "content",
    [
        "0:00:00.378,0:00:02.378\nwe are going\n\n0:00:03.000,0:00:04.000\nto the\nsea\n",
        "{1}{1}23.976\n{10}{50}{y:i}we are going\n{60}{90}to the|sea\n",
        "WEBVTT\n\n00:00.000 --> 00:02.000\n \nwe<00:00.500><c> are</c><c> going</c>\n\n"
        "00:02.000 --> 00:02.010\nwe are going\n \n\n"
        "00:02.010 --> 00:04.000\nwe are going\nto<00:02.500><c> the</c><c> sea</c>\n\n"
        "00:04.000 --> 00:04.010\nto the sea\n",
    ],
)
def test_each_caption_is_read_once(sh, content):
    assert texts(sh.write("film", content)) == ["we are going", "to the sea"]


@pytest.mark.parametrize("index", [["1", "2"], ["a", "b"]])
def test_row_names_beside_the_ids_are_no_feature(sh, index):
    frame = pandas.DataFrame({"doc_id": ["a", "b"], "x": [1.5, 2], "y": [3, 4]}, index)
    assert sh("sem-convert --to csv", frame.to_csv()).out == "id,x,y\na,1.5,3.0\nb,2.0,4.0\n"


def test_numbered_columns_above_fractions_are_a_header(sh):
    saved = pandas.DataFrame([[0.5, 1, 2.0], [3, 4, 5]]).to_csv(index=False)
    assert sh("sem-convert", saved).dense[1].tolist() == [[0.5, 1, 2], [3, 4, 5]]
