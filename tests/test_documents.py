import os

import pytest

ROWS = [["a1", "spor", "top attı"], ["a2", "ekonomi", "faiz <,> arttı"]]


@pytest.mark.parametrize(
    ("name", "content", "options"),
    [
        ("d.tsv", "id\tlabel\ttext\na1\tspor\ttop attı\na2\tekonomi\tfaiz, arttı\n", ""),
        ("d.csv", 'Text , ID,Label\ntop attı,a1,spor\n\n,,\n"faiz,\narttı",a2,ekonomi\n', ""),
        ("d.csv", "Haberler 2024\n\nid;label;text\na1;spor;top attı\na2;ekonomi;faiz, arttı", ""),
        ("d.csv", "sep=;\nid;etiket;METİN;\na1; spor ;top attı;\na2;ekonomi;faiz, arttı;\n", ""),
        ("d.txt", 'id,label,text\na1,spor,top attı\nid,label,text\na2,ekonomi,"faiz, arttı"\n', ""),
        ("d.tsv", 'id\tlabel\ttext\na1\tspor\t"top\nattı"\na2\tekonomi\t"faiz"" arttı"\n', ""),
        (
            "d.csv",
            'no,tür,gövde\na1,spor,top attı\na2,ekonomi,"faiz, arttı"',
            "--id-field no --label-field tür --text-field gövde",
        ),
        (
            "d.jsonl",
            '{"id":"a1","label":"spor","text":"top attı"}\n\n'
            '{"text":"faiz, arttı","id":"a2","label":"ekonomi"}',
            "",
        ),
        (
            "d",
            '{"n":"a1","c":"spor","b":"top attı"}\n{"n":"a2","c":"ekonomi","b":"faiz, arttı"}',
            "--id-field n --label-field c --text-field b",
        ),
    ],
)
def test_tables_of_documents(sh, name, content, options):
    sh.write(name, content)
    assert sh(f"sem-tokenize {name} {options}").rows == ROWS


def test_stray_quotes_in_tsv_swallow_no_rows(sh):
    text = 'label\ttext\nx\t"open quote\ny\tplain\nz\tcloses"\nw\t"a" and "b"\n'
    assert [row[1] for row in sh("sem-tokenize", text).rows] == ["x", "y", "z", "w"]


def test_prose_is_not_taken_for_a_table(sh):
    lines = "We read it all, text, notes and the rest of the book\nthen, we left\n"
    assert len(sh("sem-tokenize", lines).rows) == 2
    assert len(sh("sem-tokenize", "text\nmore text\n").rows) == 2


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("d.csv", "spor,top\nekonomi,faiz\n", "--text-field"),
        ("d.csv", "label,text\nspor,top, attı\n", "line 2"),
        ("d.csv", 'label,text\nspor,top\nx,"faiz\n', "quoted"),
        ("d.csv", "text,Text\na,b\n", "two fields"),
        ("d.jsonl", '{"text":"a"}\n{"text":', "line 2"),
        ("d.jsonl", '{"q":"a b","r":"c d"}\n', "fields q, r; name one with --text-field"),
        ("d.vec", "2 5\n" + "a 0.1 0.2 -0.3 0.4 0.5\n" * 2, "vectors"),
        ("d.pdf", "%PDF-1.4 words", "PDF"),
    ],
)
def test_ambiguous_documents_name_the_cause(sh, name, content, cause):
    sh.write(name, content)
    error = sh.fails(f"sem-tokenize {name}")
    assert name in error and cause in error


def test_fasttext_lines(sh):
    assert sh("sem-tokenize", "__label__spor top attı\n__label__x faiz\n").rows == [
        ["1", "spor", "top attı"],
        ["2", "x", "faiz"],
    ]


def test_conllu(sh):
    def row(*cells):
        return "\t".join([*cells, *["_"] * (10 - len(cells))]) + "\n"

    text = "# newdoc id = d\n# sent_id = s1\n" + row("1", "Kediler", "kedi") + row("2-3", "evdeydi")
    text += row("2", "evde", "ev") + row("3", "ydi", "i") + row("4", ".", ".")
    assert sh("sem-tokenize", text).rows == [["s1", "", "d", "kediler evdeydi <.>"]]
    assert sh("sem-tokenize --plain --text-field lemma", text).out == "kedi ev i\n"


def test_html_gives_its_readable_text(sh):
    page = (
        "<!DOCTYPE html><title>T</title><script>var x</script><p>One <b>bo</b>ld&amp;<br>next<p>Two"
    )
    assert sh("sem-tokenize", page).rows[0][2] == "t <.> one bold <,> next <.> two"


def test_folders_label_by_subfolder_and_skip_system_files(sh):
    for name in (
        "spor/b.txt",
        "spor/a.txt",
        "para/derin/c.txt",
        "spor/.DS_Store",
        "Thumbs.db",
        ".git/x",
    ):
        sh.write(f"news/{name}", "bir\niki")
    assert sh("sem-tokenize news").rows == [
        ["para/derin/c.txt", "para", "bir iki"],
        ["spor/a.txt", "spor", "bir iki"],
        ["spor/b.txt", "spor", "bir iki"],
    ]
    assert sh("sem-tokenize news --unit line").rows[1] == [
        "para/derin/c.txt:2",
        "para",
        "para/derin/c.txt",
        "iki",
    ]


def test_stylometry_folders_label_by_author(sh):
    sh.write("books/Austen_Emma.txt", "one")
    sh.write("books/Eliot_Middle_march.txt", "")
    sh.write("books/unsigned.txt", "two")
    assert [row[1] for row in sh("sem-tokenize books").rows] == ["Austen", "Eliot", ""]


def test_a_file_that_cannot_be_read_is_named(sh):
    sh.write("news/a.txt", "bir")
    sh.write("news/b.png", b"\x89PNG\r\n")
    assert "b.png" in sh.fails("sem-tokenize news")
    os.remove(sh.folder / "news/b.png")
    os.symlink("nowhere", sh.folder / "news/c.txt")
    assert "c.txt" in sh.fails("sem-tokenize news")


def test_units(sh):
    text = "\na\nb\n\n \nc\n"
    assert sh("sem-tokenize --plain --unit paragraph", text).out == "a b\nc\n"
    assert sh("sem-tokenize --plain --unit file", text).out == "a b c\n"
    assert sh("sem-tokenize --plain", text).out == "\na\nb\n\n\nc\n"


def test_process_substitution_is_read_once(sh):
    assert sh("sem-cooc --tsv <(echo a b) <(echo a b)").cells["a", "b"] == 2


def test_years_and_serial_numbers_in_names_are_no_labels(sh):
    for name in (
        "years/1790_a",
        "years/1791_a",
        "years/1797_b",
        "two/0_a",
        "two/0_b",
        "two/1_a",
        "two/1_b",
    ):
        sh.write(f"{name}.txt", "some words")
    assert [row[1] for row in sh("sem-tokenize years").rows] == ["", "", ""]
    assert [row[1] for row in sh("sem-tokenize two").rows] == ["0", "0", "1", "1"]
