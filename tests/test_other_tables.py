"""Tables from R, Weka and scipy, and lists of pairs, with values worked out by hand."""

from functools import partialmethod

import numpy as np
import pytest
from test_fuzz import fuzz, read_table

import semtools
from semtools.formats.streams.sources import Source

MATRIX = "%%MatrixMarket matrix coordinate {} general\n"


def info(sh, content):
    return dict(sh("sem-convert --info", content).rows)


@pytest.mark.parametrize(
    "content",
    [
        "a\tb\t2000000000\n" * 3,
        "word1\tword2\tcount[kind=counts]\n" + "a\tb\t2000000000\n" * 3,
        MATRIX.format("integer") + "2 2 3\n" + "1 2 2000000000\n" * 3,
    ],
)
def test_repeated_counts_add_up_without_wrapping(sh, content):
    assert set(sh("sem-convert", content).cells.values()) == {6e9}


@pytest.mark.parametrize("header", ["", "word1\tword2\tscore\n", "word1\tword2\tcosine\n"])
def test_a_pair_with_two_scores_is_refused(sh, header):
    content = header + "a\tb\t0.9\na\tc\t0.5\na\tb\t0.9\n"
    assert "the pair a, b has two scores" in sh.fails("sem-convert", content)


def test_fractions_add_up_if_they_are_called_counts(sh):
    assert sh("sem-convert", "word1\tword2\tcount\n" + "a\ta\t0.25\n" * 2).cells == {
        ("a", "a"): 0.5
    }


def test_a_sum_of_tables_cannot_wrap(sh):
    sh.write("a.mtx", MATRIX.format("integer") + f"2 2 1\n1 2 {2**62}\n")
    assert sh("sem-cooc a.mtx --tsv").cells == {("1", "2"): 2**62}
    assert "the largest count" in sh.fails("sem-cooc a.mtx a.mtx")


def test_numbers_too_large_for_vectors_are_refused(sh):
    assert "beyond 3e38" in sh.fails("sem-convert --to glove", "word,x,y\na,1e300,1\nb,1,2\n")


@pytest.mark.parametrize("before", [0, 3000])
def test_quotes_in_plain_tsv_are_characters(sh, before):
    rows = "".join(f"w{number}\tthe\t1\n" for number in range(before))
    content = rows + 'the\tcat\t5\n"\tcat\t3\nof\tcat\t7\n"\tdog\t2\n"no\tdog\t4\n'
    expected = {("the", "cat"): 5, ('"', "cat"): 3, ("of", "cat"): 7, ('"', "dog"): 2}
    cells = sh("sem-convert", content).cells
    assert cells.items() >= (expected | {('"no', "dog"): 4}).items()
    assert len(cells) == 2 * (5 + before)


def test_quotes_in_a_dense_tsv_are_characters(sh):
    content = 'word\tx\ty\n"\t1\t2\nof\t3\t4\n"\t5\t6\n'
    assert sh("sem-convert", content).dense[0] == ['"', "of", '"']


@pytest.mark.parametrize(("size", "kind"), [("2 2", "similarities"), ("2 3", "features")])
def test_a_matrix_with_a_negative_cell_holds_no_counts(sh, size, kind):
    content = MATRIX.format("real") + f"{size} 2\n1 2 -1.5\n2 1 4\n"
    assert info(sh, content)["kind"] == kind
    sh("sem-convert -o m.npz", content)
    assert sh.load("m.npz")[2][:, :2].tolist() == [[0, -1.5], [4, 0]]


ARFF = """@relation r
@attribute size numeric
@attribute colour {red, green, 'dark blue'}
@attribute ripe {no, yes} % a comment
@attribute seen date "yyyy-MM-dd"
@attribute fruit {apple, plum}
@data
"""


@pytest.mark.parametrize(
    "rows",
    [
        "1,red,no,2020-01-02,apple\n?,'dark blue',yes,?,plum,{2.5}\n4,red,?,?,?\n",
        "{0 1,3 2020-01-02}\n{0 ?,1 'dark blue',2 yes,4 plum},{2.5}\n{0 4,2 ?,4 ?}\n",
    ],
)
def test_arff_with_weights_gaps_and_nominal_attributes(sh, rows):
    result = sh("sem-convert -o t.npz", ARFF + rows)
    assert "weights" in result.err and "mean for 2 missing cells" in result.err
    names, columns, values = sh.load("t.npz")
    assert names == ["2020-01-02", "2", "3"]
    assert columns == ["size", "colour=red", "colour=green", "colour=dark blue", "ripe=yes"]
    assert values.tolist() == [[1, 1, 0, 0, 0], [2.5, 0, 0, 1, 1], [4, 1, 0, 0, 0.5]]
    assert np.load(sh.folder / "t.npz")["labels"].tobytes() == b'["apple","plum",""]'


@pytest.mark.parametrize("vector", [b"1.5 2\n", np.float32([1.5, 2]).tobytes()])
def test_a_key_cut_inside_a_letter_is_read(sh, vector):
    result = sh("sem-convert", b"2 2\n" + b"kedi " + vector + "kuş".encode()[:-1] + b" " + vector)
    assert result.dense[0] == ["kedi", "ku\N{REPLACEMENT CHARACTER}"] and "1 key" in result.err
    words = "kuş ağaç çiçek köpek".encode("cp1254").split()
    content = b"4 2\n" + b"".join(word + b" " + vector for word in words)
    assert "4 of its keys are not UTF-8" in sh.fails("sem-convert", content)


TEXTS = ["Ann_One", "Ann_Two", "Bob_One", "Bob_Two"]
WORDS = ["the", "of the", "class", "name", "word"]
PERCENTS = np.array(
    [
        [6.1, 6.2, 5.1, 5.2],
        [3.1, 3.2, 4.1, 4.2],
        [2.5, 2.6, 1.5, 1.4],
        [0.5, 0.6, 1.1, 1.2],
        [0.3, 0.4, 0.1, 0.1],
    ]
)


def from_r(rows, columns, values):
    lines = [" ".join(f'"{name}"' for name in columns)]
    lines += [f'"{n}" ' + " ".join(map(str, row)) for n, row in zip(rows, values, strict=True)]
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize("through", ["cat", "sem-convert --npz", "sem-convert --transpose"])
def test_stylos_texts_are_what_is_clustered(sh, through):
    rows = sh(f"{through} | sem-cluster -k 2", from_r(WORDS, TEXTS, PERCENTS)).rows
    cluster = {row[0]: row[1] for row in rows}
    assert cluster["Ann_One"] == cluster["Ann_Two"] != cluster["Bob_One"] == cluster["Bob_Two"]


def test_stylos_table_is_converted_as_it_stands_or_transposed(sh):
    content = from_r(WORDS, TEXTS, PERCENTS)
    assert sh("sem-convert", content).dense[0] == WORDS
    turned = sh("sem-convert --transpose --max-words 3", content)
    assert turned.header == ["id", *WORDS[:3]] and turned.dense[0] == TEXTS
    assert turned.dense[1].tolist() == PERCENTS[:3].T.tolist()


def test_stylos_table_with_words_across(sh):
    words = WORDS + [f"w{number}" for number in range(60)]
    values = np.vstack([PERCENTS, np.linspace(0.09, 0.01, 240).reshape(60, 4)])
    found = info(sh, from_r(TEXTS, words, values.T))
    assert (found["rows"], found["columns"], found["features"]) == ("4", "65", "frequencies")


@pytest.mark.parametrize("values", [PERCENTS[[3, 0, 4, 1, 2]], PERCENTS * 20, PERCENTS - 1])
def test_other_tables_from_r_are_not_stylos(sh, values):
    assert "features" not in info(sh, from_r(WORDS, TEXTS, values))


def test_transposing_counts(sh):
    by_word = sh("sem-cooc --columns documents --tsv", "a b a\nb c")
    turned = sh("sem-convert --transpose", by_word.raw)
    assert turned.cells == {(document, word): n for (word, document), n in by_word.cells.items()}
    left = sh("sem-cooc --side left | sem-convert --transpose", "a b a c")
    assert left.out == sh("sem-cooc --side right --tsv", "a b a c").out


def test_columns_called_like_a_pairs_are_still_columns(sh):
    content = "\tw0\tw1\tw2\nw0\t0\t1\t2\nw1\t3\t0\t0\nw2\t0\t0\t0\n"
    assert sh("sem-convert", content).cells == {("w0", "w1"): 1, ("w0", "w2"): 2, ("w1", "w0"): 3}
    content = "id[kind=features,lang=en]\ttokens\tword1\tword2\na\t1\t2\t3\n"
    assert sh("sem-convert", content).header == ["id", "tokens", "word1", "word2"]


@pytest.mark.parametrize("header", ["count", "count[kind=counts]"])
@pytest.mark.parametrize("added", ["\t\t\n", "Total\t\t5\n"])
def test_rows_that_a_spreadsheet_adds_to_pairs_are_left_out(sh, header, added):
    content = f"word1\tword2\t{header}\na\tb\t2\nb\ta\t3\n{added}"
    assert sh("sem-convert", content).rows == [["a", "b", "2"], ["b", "a", "3"]]


def test_spaces_may_pad_a_table_from_r(sh):
    padded = from_r(WORDS, TEXTS, PERCENTS).replace("\n", "  \n").replace('" ', '"   ')
    assert sh("sem-convert", padded).dense[1].tolist() == PERCENTS.tolist()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,x,y\na,1,−2\nb,2,−3\n", "'−2' stands where a number should"),
        ("word,x,y\na,1,20%\nb,2,30%\n", "'20%' stands where a number should"),
        (",a,b\na,inf,1\nb,1,0\n", "row 'a', column 'a'"),
    ],
)
def test_odd_numbers_are_not_taken_for_something_else(sh, content, cause):
    assert cause in sh.fails("sem-convert", content)


@pytest.mark.parametrize("header", ["query\tword\tscore\tcount", "word1\tword2\tscore\tcount"])
def test_scores_are_read_from_a_report_with_more_columns(sh, header):
    content = f"{header}\na\tb\t0.5\t7\nb\ta\t0.25\t7\n"
    assert sh("sem-convert", content).cells == {("a", "b"): 0.5, ("b", "a"): 0.25}


@pytest.mark.parametrize(
    "seed",
    [
        ARFF + "1,red,no,2020-01-02,apple\n{0 ?,1 'dark blue',2 yes,4 plum},{2.5}\n4,?,?,?,?\n",
        from_r(WORDS, TEXTS, PERCENTS),
        MATRIX.format("real") + "2 3 3\n1 2 -1.5\n2 1 4\n2 1 4\n",
        'word1\tword2\tscore\n"\ta\t0.5\nb\t"\t2\n\t\t\nTotal\t\t2.5\n',
        "word,label,x,y\na,p,1.5,2\nb,q,3,-4\nc,p,0,1\nTotal,,4.5,-1\n",
    ],
)
def test_mutated_tables_give_a_sound_table_or_a_message(tmp_path, seed):
    fuzz(tmp_path / "table", seed.encode(), read_table)


def test_a_bad_line_of_matrix_market_is_named(sh):
    content = MATRIX.format("integer") + "% one\n% two\n2 2 3\n1 1 1\n\n1 2 x\n2 2 1\n"
    assert "line 7" in sh.fails("sem-convert", content)


@pytest.mark.parametrize(
    "row",
    [
        "1,red,no,?",
        "1,red,no,?,apple,3",
        "one,red,no,?,apple",
        "1,pink,no,?,apple",
        "1,'red,no,?,apple",
        "{0 1,2}",
        "{0 1",
        "{-1 1}",
        "{0 1} 2",
    ],
)
def test_a_row_of_arff_that_does_not_fit_is_named(sh, row):
    assert "line 10: this row does not match" in sh.fails("sem-convert", f"{ARFF}{{}}\n%\n{row}\n")


@pytest.mark.parametrize("size", [7, 50, 200])
def test_arff_is_the_same_wherever_its_blocks_end(tmp_path, monkeypatch, size):
    rows = "% name 'a'\n+1.,red,no,?,apple % ripe?\n\n% name 'b\\'s'\n{0 .5e1,1 green,4 plum}"
    (tmp_path / "t.arff").write_text(ARFF + rows)
    monkeypatch.setattr(Source, "text", partialmethod(Source.text, size))
    table = semtools.load(tmp_path / "t.arff")
    assert (table.rows, table.labels) == (["a", "b's"], ["apple", "plum"])
    assert table.to_numpy().tolist() == [[1, 1, 0, 0, 0], [5, 0, 1, 0, 0]]
