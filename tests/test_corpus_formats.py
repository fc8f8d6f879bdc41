"""The formats of corpus work give their text, ids and labels, and nothing of their markup."""

import datetime
import gzip
import io
import json
import struct

import pytest
import samples
from reading import documents, notes_of, refusal, spaced, texts
from samples import parquet, word, workbook

from semtools.formats import lists


def test_tei_gives_its_reading_text_and_its_author(sh):
    path = sh.write("novel", samples.TEI)
    [(name, label, _, text)] = documents(path)
    assert (name, label) == ("n1", "Ada Ak")
    paragraphs = ["One", "It rained all day and all night & more.", "So", "wet"]
    assert list(map(spaced, text.split("\n\n"))) == paragraphs == texts(path, unit="paragraph")
    assert documents(path, unit="line")[2] == ("n1:3", "Ada Ak", "n1", "So")
    assert documents(path, label="title")[0][1] == "Rain"
    assert "no <genre>" in refusal(path, label="genre")


def test_tei_in_folders_and_collections(sh):
    sh.write("flat/ENG1_Ak.xml", samples.TEI)
    sh.write("genres/lyric/a.xml", samples.TEI)
    assert documents(sh.folder / "flat")[0][:2] == ("ENG1_Ak.xml", "Ada Ak")
    assert documents(sh.folder / "genres")[0][:2] == ("lyric/a.xml", "lyric")
    one = samples.TEI.partition("\n")[2]
    other = one.replace("n1", "n2").replace("Ada", "Efe")
    both = f"<teiCorpus><teiHeader><author>Editor</author></teiHeader>{one}{other}</teiCorpus>"
    assert [d[:2] for d in documents(sh.write("all", both))] == [("n1", "Ada Ak"), ("n2", "Efe Ak")]


def test_tei_words_and_lemmas(sh):
    body = '<s><w lemma="cat">Cats</w><w lemma="be">are</w><pc>!</pc></s>'
    path = sh.write("a.xml", f"<TEI><text>{body}</text></TEI>")
    assert (texts(path), texts(path, text="lemma")) == (["Cats are !"], ["cat be !"])


@pytest.mark.parametrize(
    "content",
    [
        samples.RECORDS,
        '<all><d id="r1" label="good"><p>A <x>fi</x>ne</p><p>film</p></d>'
        '<d id="r2" label="bad">A dull &lt;one></d></all>',
        '<posts><row Id="r1" Class="good" Body="A fine film"/>'
        '<row Id="r2" Class="bad" Body="A dull &lt;one>"/></posts>',
        "<DOC>\n<ID> r1 </ID><LABEL>good</LABEL>\n<TEXT>A fine film</TEXT>\n</DOC>\n"
        "<DOC>\n<ID>r2</ID><LABEL>bad</LABEL>\n<TEXT>A dull &#60;one></TEXT>\n</DOC>\n",
    ],
)
def test_xml_records(sh, content):
    found = [
        (name, label, spaced(text)) for name, label, _, text in documents(sh.write("d", content))
    ]
    assert found == [("r1", "good", "A fine film"), ("r2", "bad", "A dull <one>")]


def test_other_xml_is_one_document(sh):
    body = "<title>Tea</title><lead>Hot <q>dr</q>ink</lead><text><p>One</p><p>Two</p></text>"
    path = sh.write("a.xml", f'<news id="n"><category>food</category>{body}</news>')
    assert documents(path) == [("n", "food", "", "Tea\n\nHot drink\n\nOne\n\nTwo")]
    assert texts(path, text="lead") == ["Hot drink"]
    assert "no element is called 'story'" in refusal(path, text="story")


def test_xml_is_read_in_its_declared_encoding(sh):
    content = '<?xml version="1.0" encoding="ISO-8859-9"?><a>ışık &eacute;</a>'
    assert texts(sh.write("a.xml", content.encode("iso-8859-9"))) == ["ışık é"]
    assert texts(sh.write("a.xml", content.replace("ISO-8859-9", "UTF-16").encode("utf-16"))) == [
        "ışık é"
    ]


def test_xml_reads_nothing_from_outside_the_file(sh):
    outside = sh.write("outside.txt", "elsewhere")
    declared = f'<!ENTITY own "inside"><!ENTITY far SYSTEM "{outside}">'
    assert texts(sh.write("a.xml", f"<!DOCTYPE a [{declared}]><a>&own;</a>")) == ["inside"]
    assert "&far; stands for something outside" in refusal(
        sh.write("a.xml", f"<!DOCTYPE a [{declared}]><a>&far;</a>")
    )
    dtd = sh.write("a.dtd", '<!ENTITY far "elsewhere">')
    assert "outside" in refusal(sh.write("a.xml", f'<!DOCTYPE a SYSTEM "{dtd}"><a>&far;</a>'))
    included = f'<a xmlns:xi="x"><xi:include href="{outside}"/></a>'
    assert "--xinclude" in refusal(sh.write("a.xml", included))


def test_entities_cannot_multiply_without_end(sh):
    levels = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    content = f'<!DOCTYPE a [<!ENTITY e0 "{"ha " * 100}">{levels}]><a>&e9;</a>'
    assert "amplification" in refusal(sh.write("a.xml", content))


def test_broken_xml_is_refused_with_its_line(sh):
    assert "line 3: not well-formed XML" in refusal(sh.write("a.xml", "<a>\n<b>\n</a>"))
    assert "not well-formed XML" in refusal(sh.write("a.xml", samples.TEI[:-30]))


def test_vertical_files(sh):
    path = sh.write("corpus", samples.VERTICAL)
    assert [document[:2] for document in documents(path)] == [("t1", "news"), ("t2", "blog")]
    assert texts(path) == ["Cats slept, New York < R&D", "Dogs ran"]
    assert texts(path, unit="line") == ["Cats slept, New York", "< R&D", "Dogs ran"]
    assert texts(path, unit="paragraph") == texts(path)
    assert texts(path, text="lemma") == ["cat sleep, New York < R&D", "dog run"]
    assert texts(path, text="2")[1] == "NNS VBD"
    assert documents(path, label="year")[1][1] == "2021"
    assert sh("sem-tokenize --plain --pretokenized corpus").out.startswith(
        "Cats slept , New_York <"
    )


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_taggers_output_is_a_vertical_file(sh, gap):
    content = f"Cats\tNNS\tcat\nsleep\tVBP\tsleep\n.\tSENT\t.\n{gap}Go\tVB\tgo\n!\tSENT\t!\n"
    assert texts(sh.write("tagged.txt", content)) == ["Cats sleep .", "Go !"]


def test_wikiextractor(sh):
    assert documents(path := sh.write("wiki_00", samples.WIKI)) == [
        ("7", "", "", "Tea\n\nTea is hot.\n\nCake < tea."),
        ("9", "", "", ""),
        ("12", "", "", "Su"),
    ]
    assert documents(path, id="title")[0][0] == "Tea & cake"
    assert documents(path, unit="paragraph")[1] == ("7:2", "", "7", "Tea is hot.")


@pytest.mark.parametrize("content", [samples.SUBRIP, samples.WEBVTT, samples.SUBSTATION])
def test_subtitles(sh, content):
    path = sh.write("films/a", content.replace("\n", "\r\n"))
    assert texts(path) == ["Where are you?", "42", "Home"]
    assert texts(path.parent) == ["Where are you? 42 Home"]


def test_arff_with_text(sh):
    assert documents(sh.write("d", samples.ARFF)) == [
        ("1", "good", "", "It's fine,\nreally"),
        ("2", "", "", "a \\ b"),
        ("3", "good", "", "sparse row"),
    ]
    rows = "".join(
        f"'{('fine', 'dull')[n % 2]} film w{n}',{('good', 'bad')[n % 2]}\n" for n in range(8)
    )
    result = sh("sem-classify --folds 2", samples.ARFF.partition("'It")[0] + rows)
    assert result.records[0]["accuracy"] == "100.0"


@pytest.mark.parametrize(
    ("content", "start", "part", "end"),
    [
        ("one two", "<TEI><text>", "<p>one t<lb break='no'/>wo</p>", "</text></TEI>"),
        ("one two", "<x><p>", "one <b>t</b>wo ", "</p></x>"),
        ("one two", '<text id="a">\n', "<s>\none\tX\ntwo\tY\n</s>\n", "</text>\n"),
        ("one two", '<doc id="1" title="a">\n', "one two\n\n", "</doc>\n"),
        ("one two", "", "1\n00:00:01,000 --> 00:00:02,000\none\ntwo\n\n", ""),
    ],
)
def test_text_is_whole_across_chunks(sh, content, start, part, end):
    count = 1_200_000 // len(part)
    path = sh.write("long", start + part * count + end)
    assert " ".join(texts(path)) == " ".join([content] * count)


def test_word(sh):
    def run(text):
        return f"<w:r><w:t>{text}</w:t></w:r>"

    body = (
        f"<w:p>{run('Ra')}{run('in')}<w:r><w:tab/><w:instrText>PAGE</w:instrText></w:r>"
        f"<w:del><w:r><w:delText>rose</w:delText></w:r></w:del><w:ins>{run('fell')}</w:ins></w:p>"
        f"<w:p/><w:tbl><w:tr><w:tc><w:p>{run('cell')}</w:p></w:tc></w:tr></w:tbl>"
        f"<w:p><mc:Choice>{run('box')}</mc:Choice><mc:Fallback>{run('box')}</mc:Fallback></w:p>"
    )
    assert texts(sh.write("a.docx", word(body)), unit="paragraph") == ["Rain fell", "cell", "box"]
    assert sh("sem-tokenize --plain", word(body)).out == "rain fell cell box\n"
    assert "not a whole Word document" in refusal(sh.write("a.docx", word(body)[:-30]))


def test_workbooks(sh):
    rows = [["Survey"], [], ["id", "Text", "label"], [7, 'a "b",\nc', 1], [], [8.5, 2024, True]]
    path = sh.write("a.xlsx", workbook([], rows, [["other"]]))
    assert documents(path) == [("7", "1", "", 'a "b",\nc'), ("8.5", "True", "", "2024")]
    assert "reading the sheet Sheet1 and not Sheet2" in notes_of(path)
    assert sh("sem-cooc --tsv a.xlsx").err.count("reading the sheet") == 1
    column = workbook([["text"], ["a; b, c"], [None], [datetime.date(2024, 1, 2)]])
    assert texts(sh.write("b", gzip.compress(column))) == ["a; b, c", "", "2024-01-02"]
    assert "not a whole Excel" in refusal(sh.write("c.xlsx", column[:-100]))


def test_a_stray_cell_cannot_exhaust_memory(sh):
    import openpyxl

    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "text", "x"
    book.save(sh.folder / "a.xlsx")
    assert "reaches to XFD1048576" in sh.fails("sem-tokenize a.xlsx")


def test_parquet(sh):
    columns = {
        "tokens": [["a"], [], None],
        "words": ['a "b"\nc', None, "d e"],
        "label": [0, None, 1],
    }
    content = parquet(columns | {"image": [b"\xff"] * 3})
    expected = [("1", "0", "", 'a "b"\nc'), ("2", "", "", ""), ("3", "1", "", "d e")]
    assert documents(sh.write("a.parquet", content)) == expected
    assert len(sh("sem-tokenize", content).rows) == 3
    assert "not a whole Parquet file" in refusal(sh.write("a.parquet", content[:-9]))


@pytest.mark.parametrize(
    "save", [workbook, lambda r: parquet({c[0]: c[1:] for c in zip(*r, strict=True)})]
)
def test_sheets_hold_lists_gold_sets_and_tables_too(sh, save):
    labels = sh.write("labels", save([["label", "word"], ["x", "new york"], ["y", "b"]]))
    assert lists.read_labels(str(labels)) == {"new york": "x", "b": "y"}
    assert lists.read_words(str(labels)) == ["new york", "b"]
    sh.write(
        "space", save([["word", "x", "y"], ["a", 1.0, 0.0], ["b", 1.125, 1.0], ["c", 0.0, 1.0]])
    )
    names, values = sh("sem-convert --tsv space").dense
    assert (names, values.tolist()) == (["a", "b", "c"], [[1, 0], [1.125, 1], [0, 1]])
    sh.write("v.txt", "a 1 0\nb 2 1\nc 0 1\n")
    sh.write(
        "gold", save([["one", "two", "mean"], ["a", "b", 8.5], ["a", "c", 1.0], ["b", "c", 4.0]])
    )
    sh.write("plain/gold", "a b 8.5\na c 1\nb c 4\n")
    assert (
        sh("sem-eval -s v.txt gold").rows[0][1:] == sh("sem-eval -s v.txt plain/gold").rows[0][1:]
    )


def test_a_data_frames_index_names_the_rows(sh):
    import pandas

    pandas.DataFrame({"x": [1.5, 2], "y": [3, 4]}, ["a", "b"]).to_parquet(file := io.BytesIO())
    names, values = sh("sem-convert --tsv", file.getvalue()).dense
    assert (names, values.tolist()) == (["a", "b"], [[1.5, 3], [2, 4]])


def test_a_column_of_vectors_is_a_space(sh):
    content = parquet({"word": ["a", "b", "c"], "vector": [[1.5, 0.0], [0.0, 2.0], [1.0, 1.0]]})
    names, values = sh("sem-convert --tsv", content).dense
    assert (names, values.tolist()) == (["a", "b", "c"], [[1.5, 0], [0, 2], [1, 1]])
    uneven = parquet({"word": ["a", "b"], "vector": [[1.5, 0.0], [2.0]]})
    assert "vectors differ in length" in sh.fails("sem-convert --tsv", uneven)


def test_a_cover_sheet_is_passed_over(sh):
    path = sh.write("a.xlsx", workbook([["Exported today"]], [["text"], *[["a b"]] * 9]))
    assert texts(path) == ["a b"] * 9


def test_html_in_all_its_dialects(sh):
    page = (
        '<html><head><script src="a.js"/><title/></head><body><center>a</center><center>b</center>'
    )
    assert texts(sh.write("a.xhtml", page)) == ["a b"]


def test_each_page_is_read_by_its_own_declaration(sh):
    pages = [
        ('<meta charset="windows-1254">ışık', "cp1254"),
        ('<meta http-equiv="Content-Type" content="text/html; charset=koi8-r">свет', "koi8-r"),
        ('<?xml version="1.0" encoding="ISO-8859-1"?><html>été', "latin-1"),
        ("<meta charset=utf-8>çay", "utf-8"),
        ("<meta charset=iso-8859-9>şu", "utf-8"),
    ]
    for number, (page, encoding) in enumerate(pages):
        sh.write(f"pages/{number}.html", page.encode(encoding))
    expected = ["ışık", "свет", "été", "çay", "şu"]
    assert texts(sh.folder / "pages") == expected == texts(sh.folder / "pages", encoding="cp857")


def test_a_fasttext_label_may_stand_anywhere(sh):
    lines = "great film __label__pos\nso __label__neg dull\n__label__a __label__b both\n"
    assert [(label, text) for _, label, _, text in documents(sh.write("d.txt", lines))] == [
        ("pos", "great film"),
        ("neg", "so dull"),
        ("__label__a __label__b", "both"),
    ]
    assert "label" not in sh("sem-cooc --tsv d.txt").out


def test_a_treebank_gives_its_own_tokens(sh):
    rows = ["1 States _ SpaceAfter=No", "2 , _ _", "3-4 don't _ _", "3 do _ _", "4 n't _ _"]
    cells = [row.split() for row in rows]
    sh.write("a.conllu", "".join("\t".join([*c[:3], *"______", c[3]]) + "\n" for c in cells))
    assert sh("sem-tokenize --plain --pretokenized a.conllu").out == "States , do n't\n"
    assert sh("sem-tokenize --plain a.conllu").out == "states don't\n"


@pytest.mark.parametrize(
    "name", ["latin-1", "utf-8-sig", "cp857", "ISO_8859_9", "utf-16-le", "mac-turkish"]
)
def test_encodings_go_by_their_usual_names(sh, name):
    assert sh(f"sem-tokenize --plain --encoding {name}", "çöl üç\n".encode(name)).out == "çöl üç\n"


def test_a_codec_that_is_not_for_text_is_no_encoding(sh):
    assert "unknown encoding 'hex'" in sh.fails("sem-tokenize --encoding hex", "61", status=2)


def test_zstd_frames_as_pzstd_writes_them(sh):
    from xopen import xopen

    with xopen(sh.folder / "a.zst", "wb", threads=0) as file:
        file.write(b"one two\n")
    frame = (sh.folder / "a.zst").read_bytes()
    content = (struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame) * 2
    assert sh("sem-tokenize --plain", content).out == "one two\none two\n"


@pytest.mark.parametrize("mark", ["'", "’"])
@pytest.mark.parametrize("form", ["vertical", "xml"])
def test_clitics_are_joined_again(sh, mark, form):
    tokens = "I do n't know Ada 's dogs ' names c' est qu' il".replace("'", mark).split()
    if form == "xml":
        words = "".join(f"<w>{token}</w>\n  " for token in tokens)
        path = sh.write("a.xml", f"<TEI><text><s>{words}</s></text></TEI>")
    else:
        path = sh.write("a.vrt", "<s>\n" + "".join(f"{token}\tX\n" for token in tokens) + "</s>\n")
    written = "I don't know Ada's dogs ' names c'est qu'il".replace("'", mark)
    assert list(map(spaced, texts(path))) == [written]
    assert sh(f"sem-tokenize --plain --pretokenized {path}").out.split() == tokens


ONE, TWO = "The first verse has quite a few words", "And the second has as many as that"


@pytest.mark.parametrize(
    "value",
    [
        {
            "name": "Book",
            "parts": [{"name": n, "verses": [{"text": t}]} for n, t in [("A", ONE), ("B", TWO)]],
        },
        [{"name": "A", "verses": [["1", ONE], ["2", TWO]]}],
        [
            {"name": "A", "verses": [ONE]},
            {"name": "B", "verses": []},
            {"name": "C", "verses": [TWO]},
        ],
        {"1": [{"verse": 1, "text": ONE}], "2": [{"verse": 1, "text": TWO}]},
        {"text": [ONE, TWO], "label": ["a", "b"]},
        [{"text": ONE, "replies": [TWO] * 9}, {"text": TWO, "replies": []}],
    ],
)
def test_nested_json_gives_the_text_that_it_holds(sh, value):
    assert texts(sh.write("book.json", json.dumps(value))) == [ONE, TWO]


def test_inner_records_have_the_outer_ones_label(sh):
    value = [{"id": n, "author": a, "poems": [ONE, TWO]} for n, a in enumerate(["Ada", "Efe"])]
    found = documents(sh.write("poets.json", json.dumps(value)))
    assert [each[:2] for each in found] == [("1", "Ada"), ("2", "Ada"), ("3", "Efe"), ("4", "Efe")]


@pytest.mark.parametrize(
    "value",
    [
        {"participants": [{"name": "Ada Ak"}], "messages": [{"content": ONE}, {"content": TWO}]},
        [{"text": ONE}, {"text": [TWO[:8], {"type": "bold", "text": TWO[8:10]}, TWO[10:]]}],
        [{"body": ONE, "replies": [{"body": TWO, "replies": []}]}],
    ],
)
def test_chats_and_threads_in_json(sh, value):
    assert texts(sh.write("chat.json", json.dumps(value))) == [ONE, TWO]


def test_a_record_may_lack_text_unless_it_has_some_elsewhere(sh):
    path = sh.write("chat.json", json.dumps([{"content": ONE}, {"photo": "a.jpg"}]))
    assert texts(path) == [ONE, ""] and "without 'content'" in notes_of(path)
    path = sh.write("chat.json", json.dumps([{"text": ONE}, {"metni": TWO}]))
    assert '{"metni": "And the second' in refusal(path)


@pytest.mark.parametrize("deleted", ["", None])
def test_a_deleted_reply_keeps_its_own_replies(sh, deleted):
    value = [{"body": ONE, "replies": [{"body": deleted, "replies": [{"body": TWO}]}]}]
    assert texts(sh.write("thread.json", json.dumps(value))) == [ONE, "", TWO]
