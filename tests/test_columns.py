"""Which column is the text and which the label, and rows as people save them."""

import csv
import io
import json
import random
import subprocess
import sys

import pytest
from reading import documents, notes_of, refusal

from semtools.formats import lists

REVIEWS = [(("good", "bad")[n % 2], f"this is film number {n} of many") for n in range(24)]


def labelled(path, **options):
    return [(label, text) for _, label, _, text in documents(path, **options)]


def jsonl(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("d.txt", "", "{0}\t{1}"),
        ("d.txt", "", "{1}\t{0}"),
        ("d.tsv", "", "{0}\t{1}"),
        ("d.txt", "Film reviews\n\n", "{0}\t{1}"),
        ("d.txt", "", "{0}\t{1}\t{0}ish"),
        ("d.csv", "", '{0},"{1}"'),
        ("d.txt", "", "{0},{1}"),
        ("d.csv", "Metin;Durum\n", "{1};{0}"),
        ("d.csv", "v1,v2,,\n", "{0},{1},,"),
        ("d.txt", "review,sentiment\n", "{1},{0}"),
        ("d.txt", "Category\tMessage\n", "{0}\t{1}"),
        ("d.csv", ",tweet,mood,url\n", "{2},{1},{0},http://a.org/{2}"),
        ("d.csv", "text,author,label\n", "{1},someone,{0}"),
        ("d.csv", "headline,story,kind\n", "Film {2},{1},{0}"),
    ],
)
def test_the_only_candidates_are_taken(sh, name, header, row):
    rows = "".join(row.format(*review, at) + "\n" for at, review in enumerate(REVIEWS))
    assert labelled(sh.write(name, header + rows), labels="needed") == REVIEWS


def test_two_lines_without_a_header_are_labels_and_texts(sh):
    result = sh("sem-tokenize", "ham\tsee you\nspam\twin now\n")
    assert result.rows == [["1", "ham", "see you"], ["2", "spam", "win now"]]
    assert "column 1 as the label" in result.err
    assert "ham" not in sh("sem-cooc --tsv", "ham\tsee you\nspam\twin now\n").out
    as_text = sh("sem-tokenize --plain --unit line", "ham\tsee you\nspam\twin now\n")
    assert as_text.out == "ham see you\nspam win now\n"


def test_numbered_classes_are_not_a_table_of_features(sh):
    rows = "".join(f"{n % 2}\t{('dull', 'fine')[n % 2]} film w{n}\n" for n in range(12))
    assert sh("sem-classify --folds 2", rows).records[0]["accuracy"] == "100.0"


def test_a_first_column_that_never_repeats_holds_ids(sh):
    path = sh.write("d.txt", "".join(f"s{n}\t{a}\t{b}\n" for n, (a, b) in enumerate(REVIEWS)))
    assert documents(path)[3] == ("s3", "bad", "", "this is film number 3 of many")
    path = sh.write("e.txt", "".join(f"{n + 5}\t{b}\n" for n, (_, b) in enumerate(REVIEWS)))
    assert documents(path)[0] == ("5", "", "", "this is film number 0 of many")


def test_columns_without_a_header_go_by_number(sh):
    path = sh.write("d.tsv", "x\tone two\tthree four\ny\tfive six\tseven eight\n")
    assert "fields 2, 3" in refusal(path)
    assert labelled(path, text="3", label="1") == [("x", "three four"), ("y", "seven eight")]


def test_several_candidates_for_the_label_are_listed(sh):
    records = [{"text": text, "author": "ab"[len(text) % 2], "sentiment": s} for s, text in REVIEWS]
    path = sh.write("d.jsonl", jsonl(records))
    assert "author, sentiment; name one with --label-field" in sh.fails("sem-classify d.jsonl")
    assert labelled(path, label="sentiment") == REVIEWS
    result = sh("sem-tokenize d.jsonl")
    assert {row[1] for row in result.rows} == {""} and "author, sentiment" in result.err
    assert "label" not in sh("sem-cooc d.jsonl --tsv").err


def test_a_usual_name_wins_with_a_note(sh):
    path = sh.write("d.jsonl", jsonl({"text": t, "author": s, "mood": "x" + s} for s, t in REVIEWS))
    assert labelled(path) == REVIEWS
    assert "taking 'author' as the label" in notes_of(path)


def test_unused_fields_never_matter(sh):
    extra = {"author": {"name": "A"}, "id": {"$oid": "f"}, "spans": [[1, 2]], "_hash": 7}
    path = sh.write("d.jsonl", jsonl({"text": t, "meta": {"as": s}, **extra} for s, t in REVIEWS))
    assert documents(path)[0] == ("1", "", "", REVIEWS[0][1])
    assert labelled(path, label="meta.as") == REVIEWS


def test_a_label_that_first_comes_late_is_read(sh):
    path = sh.write("d.jsonl", jsonl([{"text": "a"}] * 300 + [{"text": "b", "label": "x"}]))
    assert labelled(path)[-2:] == [("", "a"), ("x", "b")]


def test_json_arrays(sh):
    records = [{"label": label, "text": text} for label, text in REVIEWS]
    assert labelled(sh.write("a", json.dumps(records, indent=2))) == REVIEWS
    assert labelled(sh.write("b.json", json.dumps({"data": records}))) == REVIEWS
    assert labelled(sh.write("c.json", jsonl(records))) == REVIEWS
    assert labelled(sh.write("e.jsonl", json.dumps(records))) == REVIEWS
    assert labelled(sh.write("f", "".join(json.dumps(r, indent=1) for r in records))) == REVIEWS
    assert labelled(sh.write("d.json", '["a b", "c"]')) == [("", "a b"), ("", "c")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.csv", 'text\none\n""\nthree\n'),
        ("d.tsv", 'text\none\n""\nthree\n'),
        ("d.csv", 'text,label\none,\n"",""\nthree,\n'),
        ("d.csv", 'text,label\none,\n\n""\n,\nthree,\n'),
    ],
)
def test_an_empty_record_is_an_empty_document(sh, name, content):
    found = [(name, text) for name, _, _, text in documents(sh.write(name, content))]
    assert found == [("1", "one"), ("2", ""), ("3", "three")]


def test_one_column_keeps_its_commas_and_a_text_like_its_header(sh):
    path = sh.write("d.csv", "text\nyes, please\nno, thanks\nwell, then\ntext\n")
    assert [text for _, text in labelled(path)] == [
        "yes, please",
        "no, thanks",
        "well, then",
        "text",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_quoted_rows_agree_with_the_csv_module(sh, seed):
    rng = random.Random(seed)
    pieces = ["a", "bç", " ", ",", ";", '"', "\n", "'"]
    rows = [[f"d{n}", "x" + "".join(rng.choices(pieces, k=6)) + "x", "k"] for n in range(8)]
    text = io.StringIO()
    delimiter, quoting = rng.choice("\t,;"), rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
    csv.writer(text, delimiter=delimiter, quoting=quoting).writerows(
        [["id", "text", "label"], *rows]
    )
    found = documents(sh.write("d.csv", text.getvalue()))
    assert [[name, text, label] for name, label, _, text in found] == rows


@pytest.mark.parametrize(
    ("name", "dialect", "header"),
    [("d.tsv", "excel-tab", ["label", "text"]), ("d.csv", "excel", ["Author", "Content"])],
)
def test_a_quoted_cell_may_be_longer_than_the_opening(sh, name, dialect, header):
    rows = [(label, 'He said "no",\nand left.\n' * 4000 + "End") for label in "xy"]
    csv.writer(text := io.StringIO(), dialect).writerows([header, *rows])
    assert labelled(sh.write(name, text.getvalue())) == rows


def test_quotes_in_plain_tsv_are_characters(sh):
    pairs = [("the", "cat"), ('"', "cat"), ('"', "dog"), ("of", '"'), ('"', '"'), ("a", "b")]
    for start in range(len(pairs)):
        path = sh.write("pairs.tsv", "".join(f"{a}\t{b}\t3\n" for a, b in pairs[start:]))
        assert lists.read_pairs(str(path)) == pairs[start:]
    assert lists.read_words(str(sh.write("stop.txt", 'a\n"\nb\n"\n'))) == ["a", '"', "b", '"']
    rows = [("x", '"I said'), ("y", "no quote"), ("x", 'she said"'), ("y", '"')]
    assert (
        labelled(sh.write("d.tsv", "label\ttext\n" + "".join(f"{a}\t{b}\n" for a, b in rows)))
        == rows
    )


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("new york\nlos angeles\nname\ncity\n", ["new york", "los angeles", "name", "city"]),
        ("new york\nword\ncity\n", ["new york", "word", "city"]),
        ("city\nname\n", ["city", "name"]),
        ("name\ncity\n", ["name", "city"]),
        ("word\ncity\nword\n", ["city", "word"]),
        ("Cities,\n,\ncount,word\n3,city\n", ["city"]),
        ("My own list\n\nTerm\nnew york\n", ["new york"]),
    ],
)
def test_a_list_loses_no_entry_to_a_header(sh, content, words):
    assert lists.read_words(str(sh.write("list.txt", content))) == words


@pytest.mark.parametrize("last", ["Total,,12.5", "Ortalama,,4.17", ",TOPLAM,12.5"])
def test_a_gold_file_may_end_in_totals(sh, last):
    sh.write("v.txt", "a 1 0\nb 1 1\nc 0 1\ntotal 1 3\n")
    sh.write("gold.csv", gold := "word1,word2,score\na,b,8\na,c,0.5\ntotal,b,4\n")
    sh.write("summed/gold.csv", gold + last)
    [plain], [summed] = (sh(f"sem-eval -s v.txt {at}gold.csv").rows for at in ("", "summed/"))
    assert summed[1:] == plain[1:] and "3" in plain


def test_long_cells_need_no_change_to_the_csv_module(sh):
    path = sh.write("d.csv", 'text\n"' + "a " * 100_000 + '"\n')
    code = (
        "import csv, pathlib, semtools; before = csv.field_size_limit();"
        f"print(semtools.cooc(pathlib.Path({str(path)!r})).rows, csv.field_size_limit() == before)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "['a'] True\n"


@pytest.mark.parametrize(("train", "test"), [("train", "test"), ("C50train", "C50test")])
def test_two_levels_of_folders_give_the_command(sh, train, test):
    for name in (f"{train}/x/1", f"{train}/y/2", f"{test}/x/3", f"{test}/y/4"):
        sh.write(f"corpus/{name}.txt", name)
    assert f"sem-classify corpus/{train} --test corpus/{test}" in sh.fails("sem-classify corpus")
    assert len(sh("sem-tokenize corpus").rows) == 4
