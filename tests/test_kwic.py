"""sem-kwic, against literal lines and a naive concordance."""

import re
import shlex
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import as_lines, on_terminal, random_documents

from semtools.corpus import Corpus
from semtools.formats.documents.plain import Origin, plain_batches
from semtools.text.concordance import concordance
from semtools.text.tokenizer import Text

TURKISH = (
    "“Kedi süt içti,” dedi Ali.\n"
    "Dün KEDİLER   bahçede uyudu; kedinin sütü bitti.\n"
    "Köpek Türkiye’nin her yerinde, Türkiye'de.\n"
)


def matches(sh, arguments, text=TURKISH):
    return [row["match"] for row in sh(f"sem-kwic {arguments}", text).records]


def test_lines_keep_the_texts_own_spelling(sh):
    result = sh("sem-kwic --stem lemma --width 2 kediler", TURKISH)
    assert result.header == ["id", "label", "left", "match", "right"]
    assert result.rows == [
        ["1", "", "“", "Kedi", "süt içti"],
        ["2", "", "Dün", "KEDİLER", "bahçede uyudu"],
        ["2", "", "bahçede uyudu;", "kedinin", "sütü bitti."],
    ]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("KEDİ", ["Kedi"]),
        ("'kedi*'", ["Kedi", "KEDİLER", "kedinin"]),
        ("'*d*i*n'", ["kedinin"]),
        ("'kedi* süt*'", ["Kedi süt", "kedinin sütü"]),
        ("'kediler * uyudu'", ["KEDİLER bahçede uyudu"]),
        ("kedi_süt", ["Kedi süt"]),
        ("'uyudu, kedinin'", ["uyudu; kedinin"]),
        ("türkiye", ["Türkiye’nin", "Türkiye'de"]),
        ('"TÜRKİYE\'NİN"', ["Türkiye’nin"]),
        ('"*\'de"', ["Türkiye'de"]),
        ("--stopwords auto 'her yerinde'", ["her yerinde"]),
        ("--near bitti -w 2 'kedi*'", ["kedinin"]),
        ("--near 'süt*' 'kedi*'", ["Kedi", "KEDİLER", "kedinin"]),
        ("'köpek|kedi süt|*LER'", ["Kedi süt", "KEDİLER", "Köpek"]),
        ("--near 'dün|bitti' -w 2 'kedi*'", ["KEDİLER", "kedinin"]),
        ("-k 2 'kedi*'", ["Kedi", "KEDİLER"]),
    ],
)
def test_queries(sh, arguments, expected):
    assert matches(sh, f"--lang tr {arguments}") == expected


def test_a_printed_stem_finds_its_lines(sh):
    assert matches(sh, "--stem snowball happi", "The happiness of it") == ["happiness"]


def test_settings_come_from_a_space_or_from_the_pipe(sh, sample):
    assert matches(sh, f"-s {sample}/space.npz kedi") == ["Kedi", "KEDİLER", "kedinin"]
    piped = sh("sem-tokenize --lang tr --stem lemma | sem-kwic KEDİLER", TURKISH)
    assert [row["match"] for row in piped.records] == ["kedi"] * 3


def test_a_joined_phrase_is_found_however_it_is_typed(sh):
    sh.write("phrases.txt", "new york\n")
    for query in ("'New York'", "new_york"):
        result = sh(f"sem-tokenize --phrases phrases.txt | sem-kwic {query}", "in New York now")
        assert result.rows == [["1", "", "in", "new_york", "now"]]


def test_labels_and_line_breaks(sh):
    sh.write("texts/pets/a.txt", "the\ncat\tsat\n")
    assert sh("sem-kwic cat texts").rows == [["pets/a.txt", "pets", "the", "cat", "sat"]]


def test_sorting_goes_outwards_in_the_alphabets_order(sh):
    text = "z bir x dal\na Bir x Çam\nb ak, x cız\nc üç x iz\nd on x ırk\n"
    rows = sh("sem-kwic --lang tr --sort right x", text).records
    assert [row["right"] for row in rows] == ["cız", "Çam", "dal", "ırk", "iz"]
    rows = sh("sem-kwic --lang tr --sort left -k 3 x", text).records
    assert [row["left"] for row in rows] == ["b ak,", "a Bir", "z bir"]


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("zebra", 1, "no match for 'zebra'"),
        ("'içti dedi'", 1, "no match"),
        ("'ali dün'", 1, "no match"),
        ("--near dün ali", 1, "near 'dün'"),
        ("'?!'", 2, "holds no word"),
        ("-w 3 kedi", 2, "applies only with --near"),
        ("--near 'a b' kedi", 2, "one word"),
        ("", 2, "QUERY"),
    ],
)
def test_refusals(sh, arguments, status, cause):
    assert cause in sh.fails(f"sem-kwic {arguments}", TURKISH, status)


def naive(documents, query, width, near, window):
    for number, words in enumerate(documents, 1):
        for at in range(len(words)):
            stop = at + len(query)
            around = words[max(at - window, 0) : at] + words[stop : stop + window]
            if words[at:stop] == query and (near is None or near in around):
                parts = words[max(at - width, 0) : at], query, words[stop : stop + width]
                yield (str(number), "", *map(" ".join, parts))


@settings(max_examples=150)
@given(
    st.integers(0, 999),
    st.lists(st.sampled_from(["w0", "w1"]), min_size=1, max_size=3),
    st.integers(0, 6),
    st.sampled_from([None, "w0", "w2"]),
    st.integers(1, 6),
    st.integers(3, 60),
)
def test_lines_do_not_depend_on_where_the_text_is_cut(seed, query, width, near, window, size):
    documents = random_documents(seed, documents=4, words=4, longest=70)
    text = as_lines(documents).encode()
    chunks = [text[at : at + size] for at in range(0, len(text), size)]
    corpus = Corpus(plain_batches(chunks, Origin("", ""), "line"))
    blocks = concordance(Text(corpus, {"lang": "en"}), " ".join(query), width, near, window)
    rows = [row for lines in blocks for row in zip(*lines, strict=True)]
    assert rows == list(naive(documents, query, width, near, window))


def cells(text):
    wide = sum(unicodedata.east_asian_width(c) == "W" for c in text)
    return len(text) + wide - sum(bool(unicodedata.combining(c)) for c in text)


def test_a_terminal_gets_aligned_and_coloured_matches(sh):
    lines = [
        "a cat",
        "東京 大学 cat",
        "cafe\u0301 \x1b[2J cat, x",
        "long" * 40 + " cat " + "y" * 99,
    ]
    path = sh.write("mixed.txt", "\n".join(lines))
    status, shown = on_terminal(shlex.split(f"sem-kwic -q --lang en cat {path}"))
    assert status == 0 and shown.count("\x1b[1;31mcat\x1b[0m") == 4 and "\x1b[2J" not in shown
    plain = re.sub(r"\x1b\[[\d;]*m", "", shown).splitlines()
    assert len({cells(line.partition(" cat")[0]) for line in plain}) == 1
    assert max(map(cells, plain)) <= 120


def test_every_token_of_the_counts_has_its_line(sh, data):
    path = data / "tr" / "630koseyazisi.tsv"
    for row in sh(f"sem-freq --stem lemma -k 300 {path}").records[::100]:
        lines = sh(f"sem-kwic --stem lemma {row['word']} {path}").rows
        assert int(row["count"]) <= len(lines) <= 1.02 * int(row["count"])


def test_what_a_query_misses_is_named(sh):
    found = sh("sem-kwic --lang tr hikaye", "bir hikaye ve bir hikâye")
    assert len(found.rows) == 1 and "also has 'hikâye'" in found.err
    assert "also has" not in sh("sem-kwic --lang tr 'hikaye|hikâye'", "hikaye ve hikâye").err
    assert "only * and | are patterns" in sh.fails("sem-kwic 'gelm[iı]ş'", "o gelmiş")
