import os
import shutil
from collections import Counter, defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import as_lines, random_documents

from semtools.counting.contexts import count_text
from semtools.counting.job import CountOptions
from semtools.formats.documents.folders import document_files
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.reader import read_corpus
from semtools.runtime import threads
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.text.tokenizer import Text
from semtools.text.vocabulary import Pruning


def counts(sh, text, options=""):
    return sh(f"sem-cooc --min-count 1 --tsv {options}", text).cells


def naive_windows(documents, window, weight=lambda distance: 1, once=False, signs=(-1, 1)):
    cells = Counter()
    for words in documents:
        places = product(range(len(words)), repeat=2)
        near = [(words[i], words[j], j - i) for i, j in places if 0 < abs(i - j) <= window]
        near = [(a, b, step) for a, b, step in near if np.sign(step) in signs]
        if once:
            cells.update((a, b) for a, b, _ in {(a, b, step > 0) for a, b, step in near})
        else:
            for a, b, step in near:
                cells[a, b] += weight(abs(step))
    return dict(cells)


def naive_shared(units, once):
    return dict(Counter(pair for u in units for pair in product(set(u) if once else u, repeat=2)))


def naive_frames(sentences):
    fillers = defaultdict(set)
    for words in sentences:
        for i in range(2, len(words) - 2):
            fillers[(*words[i - 2 : i], *words[i + 1 : i + 3])].add(words[i])
    return {(a, b): n for (a, b), n in naive_shared(fillers.values(), True).items() if a != b}


def test_long_documents_are_not_cut_short(sh):
    assert counts(sh, "x " * 10_001 + "son söz", "-w 1")["son", "söz"] == 1


def test_the_last_line_needs_no_newline(sh):
    assert counts(sh, "a b c") == counts(sh, "a b c\n") and counts(sh, "a b c")["b", "c"] == 1


def test_nothing_crosses_a_document(sh):
    sh.write("1.txt", "a b")
    sh.write("2.txt", "c d")
    expected = {("a", "b"): 1, ("b", "a"): 1, ("c", "d"): 1, ("d", "c"): 1}
    assert counts(sh, "a b\nc d") == counts(sh, "", "1.txt 2.txt") == expected


def test_dropped_words_keep_their_place(sh):
    sh.write("stop.txt", "ve\n")
    assert counts(sh, "kedi ve köpek", "-w 1 --stopwords stop.txt") == {}
    assert sh("sem-cooc -w 1 --min-count 2 --tsv", "a x b\na y b").cells == {}


def test_punctuation_takes_no_place(sh):
    assert counts(sh, "a, b. c", "-w 1") == counts(sh, "a b c", "-w 1")


def test_both_directions(sh):
    result = sh("sem-cooc -w 1 --tsv", "a b c b a")
    assert result.header == ["word1", "word2", "count"]
    assert result.rows == [["a", "b", "2"], ["b", "a", "2"], ["b", "c", "2"], ["c", "b", "2"]]
    assert counts(sh, "a b a", "-w 2") == {("a", "a"): 2, ("a", "b"): 2, ("b", "a"): 2}


def test_one_side(sh):
    assert counts(sh, "a b a c", "-w 1 --side right") == {
        ("a", "b"): 1,
        ("b", "a"): 1,
        ("a", "c"): 1,
    }
    assert counts(sh, "a b", "--side left") == {("b", "a"): 1}
    assert sh("sem-cooc --side both", "a b").raw == sh("sem-cooc", "a b").raw
    assert "--side applies" in sh.fails("sem-cooc --side left --context sentence", "a b", 2)


@pytest.mark.parametrize("form", ["npz", "tsv"])
def test_one_sided_counts_stay_one_sided_when_added(sh, form):
    sh(f"sem-cooc --side right -o right.{form}", "a b")
    sh(f"sem-cooc -o both.{form}", "a b")
    assert sh(f"sem-cooc right.{form} - --tsv", "a b c").cells == {
        ("a", "b"): 2,
        ("a", "c"): 1,
        ("b", "c"): 1,
    }
    assert "side=right" in sh.fails(f"sem-cooc right.{form} both.{form}")


def test_harmonic_weights(sh):
    cells = counts(sh, "a d a c e a d f e b a c e d", "-w 3 --weight harmonic")
    expected = [1.6667, 1, 2.8333, 3.3333, 2.8333, 0.8333]
    assert [cells["a", word] for word in "abcdef"] == pytest.approx(expected, abs=1e-4)


def test_once_or_all(sh):
    once, every = (counts(sh, "b a b c", f"--context document {o}") for o in ("", "--count all"))
    assert (once["a", "b"], once["b", "b"], every["a", "b"], every["b", "b"]) == (1, 1, 2, 4)


def test_wide_vocabulary(sh):
    assert len(counts(sh, " ".join(f"w{n}" for n in range(70_000)), "-w 1")) == 139_998


def test_odd_tokens(sh):
    sh("sem-cooc -o c.npz", "x" * 10_000 + " a\0b " + " ".join(f"w{n}" for n in range(200)))
    assert "" not in sh.load("c.npz")[0] and "x" * 10_000 in sh.load("c.npz")[0]
    assert (sh.folder / "c.npz").stat().st_size < 60_000
    sh.write("vocab.txt", "a\nb\na\n")
    assert "vocab.txt, line 3" in sh.fails("sem-cooc --vocab vocab.txt", "a b")


@pytest.mark.parametrize(
    ("options", "reference"),
    [
        ("-w 3", lambda d: naive_windows(d, 3)),
        ("-w 4 --weight linear", lambda d: naive_windows(d, 4, lambda k: (5 - k) / 4)),
        ("-w 30 --weight harmonic", lambda d: naive_windows(d, 30, lambda k: 1 / k)),
        ("-w 1 --count once", lambda d: naive_windows(d, 1, once=True)),
        ("-w 3 --count once", lambda d: naive_windows(d, 3, once=True)),
        ("-w 3 --side left", lambda d: naive_windows(d, 3, signs=[-1])),
        ("-w 2 --side right --count once", lambda d: naive_windows(d, 2, once=True, signs=[1])),
        ("--context document", lambda d: naive_shared(d, True)),
        ("--context document --count all", lambda d: naive_shared(d, False)),
        ("--context frame", naive_frames),
        (
            "--columns documents",
            lambda d: dict(Counter((w, str(n)) for n, u in enumerate(d, 1) for w in u)),
        ),
    ],
)
def test_counts_equal_a_naive_count(sh, options, reference):
    documents = random_documents(1, documents=150, words=6 if "frame" in options else 25)
    expected = reference(documents)
    assert expected and counts(sh, as_lines(documents), options) == pytest.approx(
        expected, rel=1e-5
    )


@pytest.mark.parametrize(
    ("context", "reference"),
    [("sentence", lambda s: naive_shared(s, True)), ("frame", naive_frames)],
)
def test_sentences_bound_their_contexts(sh, context, reference):
    sentences = random_documents(2, documents=200, words=5)
    assert counts(sh, ". ".join(map(" ".join, sentences)), f"--context {context}") == reference(
        sentences
    )


def test_classes(sh):
    text = "label\ttext\nx\ta b\nx\ta a c\ny\ta b\n"
    assert counts(sh, text, "--context class") == naive_shared(["abc", "ab"], True)
    by_class = {("a", "x"): 3, ("a", "y"): 1, ("b", "x"): 1, ("b", "y"): 1, ("c", "x"): 1}
    assert counts(sh, text, "--columns classes") == by_class
    assert counts(sh, text, "--columns classes --count once")["a", "x"] == 2
    assert "label" in sh.fails("sem-cooc --context class", "a b")


def test_html_lists_columns_and_options(sh):
    page = """<ul><li>Cat<li><a>New York</a><ol><li>x<li>y</ol></ul>
        <select><optgroup><option>cat<option>dog</optgroup></select>
        <table><tr><th>H<th>I<tr><td rowspan=2>p<td>q<tr><td>r<tr><td>s<td>cat</table>"""
    lists = [["cat", "new_york"], ["x", "y"], ["cat", "dog"], ["p", "s"], ["q", "r", "cat"]]
    assert counts(sh, page, "--context html") == naive_shared(lists, True)
    assert "raw HTML" in sh.fails("sem-tokenize | sem-cooc --context html", page)


def test_vocabulary_options(sh):
    text = "b a c b d a b"
    for options, words in (("", "bacd"), ("--max-words 2", "ba"), ("--min-count 3", "b")):
        sh(f"sem-cooc {options} -o c.npz", text)
        assert sh.load("c.npz")[0] == list(words)
    assert "--min-count 1" in sh("sem-cooc", text).err
    assert "lower --min-count" in sh.fails("sem-cooc --min-count 9", text)


def test_listed_terms_may_have_several_words(sh):
    sh.write("terms.txt", "Yapay Zekâ\ne-posta\nKEDİLER\nyok böyle\n")
    result = sh(
        "sem-cooc --vocab terms.txt --lang tr --min-count 9 --stem lemma -w 1 --tsv",
        "yapay zekâ e-posta kediyi yapay",
    )
    assert set(result.cells) == {
        ("yapay_zekâ", "e_posta"),
        ("e_posta", "yapay_zekâ"),
        ("e_posta", "kedi"),
        ("kedi", "e_posta"),
    }
    assert "yok böyle" in result.err


def test_a_table_too_large_for_memory_is_refused(sh):
    error = sh.fails(
        "sem-cooc --context document --min-count 1", " ".join(f"w{n}" for n in range(400_000))
    )
    assert "TB" in error and "--max-words" in error


def test_an_option_without_effect_is_refused(sh):
    assert "--window" in sh.fails("sem-cooc --context document -w 2", "a", status=2)


class Cramped(MemoryBudget):
    def __init__(self, room):
        super().__init__(200 << 20, SpillFile())
        self.room = room

    def work_room(self):
        return self.room


def counted(path, counting, chunk_bytes=1 << 20, store=None):
    corpus = read_corpus(document_files([str(path)]), ReadOptions(chunk_bytes=chunk_bytes))
    table = count_text(Text(corpus, {"lang": "tr"}), counting, Pruning(2), store or MemoryBudget())
    values = table.values
    return (
        table.rows,
        table.settings,
        values.indptr.tolist(),
        values.indices[:].tolist(),
        values.data[:].tolist(),
    )


def test_buffer_edges(tmp_path):
    (tmp_path / "text").write_text("ığ üş " * 1000)
    assert counted(tmp_path / "text", CountOptions(window=1), chunk_bytes=7)[-1] == [1999, 1999]


WAYS = [
    CountOptions(window=2),
    CountOptions(window=7, weight="harmonic"),
    CountOptions(window=2, count="once"),
    CountOptions(window=3, side="right"),
    CountOptions("sentence"),
    CountOptions("document", count="all"),
    CountOptions("frame"),
    CountOptions(columns="documents"),
]


@settings(max_examples=60)
@given(
    st.integers(0, 999),
    st.sampled_from(WAYS),
    st.integers(5, 300),
    st.integers(500, 3000),
    st.integers(1, 4),
)
def test_counts_do_not_depend_on_buffers_memory_or_jobs(
    tmp_path, seed, counting, chunk_bytes, room, jobs
):
    path = tmp_path / "text"
    longest = 40 if counting.count == "once" else 150
    path.write_text(as_lines(random_documents(seed, documents=12, words=8, longest=longest)))
    expected = counted(path, counting)
    with threads.limited(jobs):
        assert counted(path, counting, chunk_bytes, Cramped(room)) == expected


def test_jobs_and_memory_change_no_byte(sh, data):
    sh(f"head -n 60000 {data}/en/wiki.txt > part.txt")
    for command in ("sem-cooc", "sem-phrases"):
        ways = ("", "-j 1", "-j 3 --memory 200M")
        assert len({sh(f"{command} part.txt {way} | cksum").out for way in ways}) == 1


def test_counts_equal_gloves(sh, data):
    folder = os.environ.get("GLOVE_BIN")
    if not (cooccur := shutil.which("cooccur", path=folder)):
        pytest.skip("needs GloVe's vocab_count and cooccur, on PATH or in GLOVE_BIN")
    sh(f"head -n 3000 {data}/en/wiki.txt > words.txt")
    sh(f"{shutil.which('vocab_count', path=folder)} -min-count 1 < words.txt > vocab.txt")
    raw = sh(
        f"{cooccur} -vocab-file vocab.txt -window-size 5 -distance-weighting 0"
        " -memory 0.5 < words.txt"
    ).raw
    words = [
        "",
        *(line.rpartition(" ")[0] for line in (sh.folder / "vocab.txt").read_text().split("\n")),
    ]
    theirs = {(words[a], words[b]): n for a, b, n in np.frombuffer(raw, "i4,i4,f8").tolist()}
    assert counts(sh, "", "--pretokenized words.txt") == theirs


def test_labels_choose_the_words_and_go_down_the_pipe(sh):
    sh.write("labels.tsv", "A\tx\nc\ty\nd\ty\n")
    result = sh("sem-cooc --labels labels.tsv --min-count 9 | sem-embed -d 2", "a b c d\na c")
    assert [row[:2] for row in result.rows] == [["a", "x"], ["c", "y"], ["d", "y"]]


@pytest.mark.parametrize("count", [255, 256, 65535, 65536])
def test_counts_at_the_edges_of_narrow_types(sh, count):
    sh("sem-cooc -w 1 --min-count 1 -o c.npz", "a b\n" * count + "c d\n")
    with np.load(sh.folder / "c.npz") as arrays:
        assert arrays["data"].tolist() == [count, count, 1, 1] and arrays["data"].dtype == np.int32
