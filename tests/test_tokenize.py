import gzip
import lzma
import re
import unicodedata
from importlib.metadata import version

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semtools.formats.documents.folders import document_files
from semtools.formats.documents.options import ReadOptions
from semtools.formats.documents.reader import read_corpus
from semtools.text import tokenizer
from semtools.text.tokenizer import Text, spell_documents


def tokens(sh, text, options=""):
    return [row[-1] for row in sh(f"sem-tokenize {options}", text).rows]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("IŞIK İstanbul ISPARTA", "ışık istanbul ısparta"),
        ("I saw İstanbul and I left", "i saw istanbul and i left"),
        ("Türkiye Türkiye'dir TL’lik", "türkiye türkiye tl"),
        ("don't don’t", "don't don't"),
        ("kâr kar çok cok", "kâr kar çok cok"),
        ("o da geldi", "o da geldi"),
        (unicodedata.normalize("NFD", "IŞIK İçin çöğür"), "ışık için çöğür"),
        ("the ﬁrst Ｗord co\u00adop", "the first word coop"),
        ("a\0b c\u00a0d", "a b c d"),
        ("3,5 and 1,000.25 or fatih_sultan", "3,5 and 1,000.25 or fatih_sultan"),
        ("हिन्दी भाषा", "हिन्दी भाषा"),
    ],
)
def test_words_are_normalised(sh, text, expected):
    assert sh("sem-tokenize --plain", text).out == expected + "\n"


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("en", "Go. Stop! why? now", "go <.> stop <.> why <.> now"),
        ("en", "Mr. Smith, J. Doe etc. left", "mr <,> smith <,> j <,> doe etc <,> left"),
        ("en", "pens etc. Then", "pens etc <.> then"),
        ("en", "the U.S. Army, e.g. this", "the u.s <,> army <,> e.g <,> this"),
        ("en", "He was 3. Then", "he was 3 <.> then"),
        ("en", "see this.then well... maybe", "see this <,> then well <,> maybe"),
        ("tr", "3. kez 2. Dünya II. Mahmut", "3 <,> kez 2 <,> dünya ii <,> mahmut"),
        ("tr", "Yıl 1990. Prof. Dr. Kaya", "yıl 1990 <.> prof <,> dr <,> kaya"),
        ("tr", '"Ne?" dedi.Sonra gitti.', "<,> ne <,> dedi <.> sonra gitti <.>"),
    ],
)
def test_sentence_ends(sh, lang, text, expected):
    assert tokens(sh, text, f"--lang {lang}") == [expected]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--stem lemma", "kedi ve kitap"),
        ("--stem snowball", "kedi ve kitap"),
        ("--stem prefix", "kedil ve kitap"),
        ("--stopwords auto", "kediler <_> kitapları"),
        ("--stopwords stop.txt --stem lemma", "<_> ve kitap"),
        ("--lemmas own.tsv --stem prefix", "pisi ve kitap"),
        ("--phrases phrases.txt --stem lemma", "kedi_ve kitap"),
        ("--pretokenized", "Kediler ve kitapları"),
    ],
)
def test_stems_and_lists(sh, options, expected):
    sh.write("stop.txt", "KEDİ\n")
    sh.write("own.tsv", "KEDİLER\tpisi\n")
    sh.write("phrases.txt", "Kediler ve\n")
    assert tokens(sh, "Kediler ve kitapları", options) == [expected]


def test_other_languages(sh):
    assert tokens(sh, "Ich und die Häuser", "--lang de --stem lemma --stopwords auto") == [
        "<_> <_> <_> haus"
    ]
    assert "lang=de" in sh("sem-tokenize", "Ich möchte für Jäger größer wählen").out
    assert "--stem prefix" in sh.fails("sem-tokenize --lang ja --stem snowball", "a")


def test_header_carries_the_settings(sh):
    settings = f"lang=tr,stem=lemma,rules=3,stemmer=4-simplemma-{version('simplemma')}"
    expected = f"id\tlabel\ttokens[{settings}]\n1\t\tışık\n"
    assert sh("sem-tokenize --stem lemma", "ışıklar").out == expected


def test_encodings(sh):
    sh.write("old.txt", b"iyi\n\xfd\xfe\xfd\xf0\xfd")
    assert sh("sem-tokenize --plain --encoding cp1254 old.txt").out == "iyi\nışığı\n"
    assert re.search("old.txt, line 2.*--encoding cp1254", sh.fails("sem-tokenize old.txt"))
    assert "UTF-16" in sh.fails("sem-tokenize", "plain words here".encode("utf-16-le"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.rstrip().encode(),
        lambda text: (text + "\n\n").encode(),
        lambda text: gzip.compress(text.encode()),
        lambda text: lzma.compress(text.encode()),
    ],
)
@pytest.mark.parametrize("text", ["ışık yandı\nkedi\n", "text\tlabel\nışık\tbir\nkedi\tiki\n"])
def test_files_as_they_are_really_saved(sh, saved, text):
    assert sh("sem-tokenize", saved(text)).out == sh("sem-tokenize", text).out


def test_two_streams_joined_by_cat_read_as_one(sh):
    both = "(echo a b | sem-tokenize; echo c d | sem-tokenize {}) | sem-cooc --tsv"
    assert sh(both.format("")).out == sh("sem-cooc --tsv", "a b\nc d").out
    assert re.search("stem=none.*stem=prefix", sh.fails(both.format("--stem prefix")))


def test_tokenised_text_can_be_stemmed_but_not_redone(sh):
    text = "Kediler ve kitapları."
    later = sh("sem-tokenize | sem-tokenize --stem lemma --stopwords auto", text)
    assert later.out == sh("sem-tokenize --stem lemma --stopwords auto", text).out
    error = sh.fails("sem-tokenize --stem prefix | sem-tokenize --stem lemma", text)
    assert "stem=lemma" in error and "stem=prefix" in error


@pytest.mark.parametrize(
    "options", ["", "--stem lemma --stopwords auto", "--stem prefix --unit file"]
)
@pytest.mark.parametrize(
    "command",
    [
        "sem-cooc --tsv",
        "sem-cooc --context sentence --tsv",
        "sem-cooc --context frame --tsv",
        "sem-phrases",
    ],
)
def test_tokenising_first_changes_nothing(sh, sample, options, command):
    piped = sh(f"sem-tokenize {options} {sample}/corpus.txt | {command}")
    # Stemmed text has lost the spellings that a sixth column of sem-phrases shows.
    direct = sh(f"{command} {options} {sample}/corpus.txt | cut -f 1-5")
    assert piped.rows and piped.out == direct.out


def spelled(path, chunk_bytes, **more):
    corpus = read_corpus(document_files([str(path)]), ReadOptions(chunk_bytes=chunk_bytes))
    batches = Text(corpus, {"lang": "tr", "rules": "3", **more}).tokens(forgetful=True)
    return b"".join(batch.text for batch in spell_documents(batches, words_only=False))


PIECES = [
    "ığ",
    "üş",
    "Dr",
    "3",
    "A",
    " ",
    " ",
    " ",
    ".",
    ",",
    "'",
    "\n",
    "\r\n",
    "?",
    "”",
    "𝒜",
    "-",
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=80), st.integers(1, 9))
def test_tokens_do_not_depend_on_the_buffer(tmp_path, pieces, chunk_bytes):
    path = tmp_path / "text"
    path.write_bytes(("söz " + "".join(pieces)).encode())
    phrases = "ığ üş\nüş ığ ığ"
    assert spelled(path, chunk_bytes, phrases=phrases) == spelled(path, 1 << 20, phrases=phrases)


def test_forgetting_words_changes_nothing(tmp_path, monkeypatch):
    path = tmp_path / "text"
    path.write_text(" ".join(f"W{n % 97} x{n}" for n in range(2000)))
    whole = spelled(path, 200, phrases="w3 x3")
    monkeypatch.setattr(tokenizer, "REMEMBERED", 20)
    monkeypatch.setattr("semtools.text.spellings.REMEMBERED", 20)
    assert spelled(path, 200, phrases="w3 x3") == whole


def test_one_huge_line_streams_through_a_pipe(sh):
    sh.write("line.txt", "ığ üş " * 400_000)
    cells = sh("sem-tokenize line.txt | sem-cooc -w 1 --tsv").cells
    assert cells["ığ", "üş"] == 799_999


def test_sentence_ends_agree_with_a_treebank(sh, data):
    treebank = (data / "tr/gold/tr_boun-ud-dev.conllu").read_text()
    sentences = [s for s in re.findall(r"(?m)^# text = (.*)", treebank) if s[-1] in ".!?"]
    gold, count = set(), 0
    for line in sh("sem-tokenize --plain", "\n".join(sentences)).out.splitlines():
        count += len(line.split())
        gold.add(count)
    found, count = set(), 0
    for token in sh("sem-tokenize", " ".join(sentences)).rows[0][-1].split():
        count += token[0] != "<"
        found |= {count} if token == "<.>" else set()
    assert len(found & gold) / len(gold) > 0.97 and len(found & gold) / len(found) > 0.9
