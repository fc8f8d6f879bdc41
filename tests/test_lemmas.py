"""Lemmas, their cache, and the rows that queries land on."""

import os
import re

import pytest

import semtools
from semtools.errors import SemError
from semtools.runtime.progress import Listener, listening
from semtools.text.lookup import NOT_FOUND, RowFinder
from semtools.text.normalize import fold_each
from semtools.text.rules import WordRules, with_versions


def lemmas(words, lang="tr"):
    return WordRules(with_versions({"lang": lang, "stem": "lemma"})).stem(fold_each(words, lang))


@pytest.mark.parametrize(
    ("lang", "pairs"),
    [
        ("tr", "suçlu suçsuz işsizler:işsiz futbolcuların:futbolcu oyuncu oyuncular:oyuncu"),
        ("tr", "rahatsız rahatsızdı:rahatsız güzelliği:güzellik kitapçıdan:kitapçı üçüncü"),
        ("tr", "suçlar:suç suçladı:suçla suçluyor:suçla öldürüldü:öldür evlendi:evlen"),
        ("tr", "kitabı:kitap ağzına:ağız hakkını:hak suyunu:su bana:ben bunları:bu onun:o"),
        ("tr", "geliyorlarmış:gel gelemeyecek:gel yapıldı:yap katıldı:katıl verdi:ver"),
        ("tr", "açıklamada:açıklama açıkladı:açıkla cezaevlerine:cezaevi yüzde yüzler:yüz"),
        ("tr", "dile:dil diledi:dilemek alanında:alan kalanlar:kal"),
        ("tr", "de dedi:demek diyorsun:demek deyip:demek demek diye"),
        ("tr", "Obama:obama Obama'nın:obama ise Adana:adana Yılmaz:yılmaz Sneijder:sneijder"),
        ("tr", "gerçekleştirilecek:gerçekleştir tuareglere:tuareg laikçiler:laikçi"),
        ("en", "US:us mice:mouse playing:play buildings:building founded Gabriel's:gabriel"),
        ("tr", "Gülden:gülden Gülden'in:gülden Aslı'ya:aslı Göreme:göreme güller:gül işte"),
        ("tr", "alınan:al alınması:al alındı:al alnına:alın"),
        ("en", "it's:it let's:let isn't don't couldn't I'm:i'm they've children's:child"),
        ("en", "1990s 4th seventh km cf vs lbs:lb negatively unpublished unveiled:unveil"),
        ("en", "guarded:guard thanked:thank masses:mass labelled:label preferring:prefer"),
        ("en", "fantasies:fantasy panicked:panic swore:swear installed:install movies:movie"),
        ("en", "hoped:hope tasted:taste worse:bad strangers:stranger paintings:painting opera"),
        ("tr", "mü'minler:mü'min ni'metlerini:ni'met kur'an onlardır:o ondadır:o"),
        ("tr", "belirten:belirt belirtti:belirt üretir:üret kapatın:kapat kitaptan:kitap"),
        ("tr", "uğradı:uğra benziyor:benze benzer uyandırdı:uyandır benimsedi:benimse"),
        ("tr", "hâlinde:hâl hikâyesi:hikâye kâğıdın:kâğıt fikrî ipuçları:ipucu kimlerin:kim"),
        ("tr", "Döne:döne Döne'nin:döne Platon:platon Kepler:kepler döndü:dön"),
        ("en", "felt:feel won:win teeth:tooth lives:life cutting:cut thieves:thief findings"),
        ("en", "Americans:american kilometres:kilometre neighborhood Orleans:orleans dont"),
        ("de", "Häuser:haus Haus:haus ging:gehen"),
        ("no", "husene:hus"),
    ],
)
def test_only_inflection_is_cut(lang, pairs):
    split = [pair.split(":") for pair in pairs.split()]
    words, expected = [pair[0] for pair in split], [pair[-1] for pair in split]
    assert lemmas(words, lang) == expected
    assert lemmas(expected, lang) == expected


def test_own_lemmas_mend_inflected_forms_too(sh):
    sh.write("own.tsv", "kedi\tpisi\nokuma\tokuma\nGülden\tGülden\n")
    text = "kediler okumalarında okudu Gülden şu"
    out = sh("sem-tokenize --plain --stem lemma --lemmas own.tsv", text).out
    assert out == "pisi okuma oku gülden şu\n"


def row_names(text, queries, look_up="rows", **options):
    counts = semtools.cooc([text], **options)
    rows = getattr(RowFinder(counts), look_up)(queries)
    return [None if row == NOT_FOUND else counts.rows[row] for row in rows]


def test_a_query_lands_on_the_row_of_its_own_tokens():
    text = "rahat rahatsız rahatsızdı şu"
    assert row_names(text, ["rahatsız", "RAHATSIZDI"], stem="lemma") == ["rahatsız"] * 2
    # Snowball makes `agre` of `agreed`, and `agr` of `agre`.
    assert row_names("agreed agre", ["agre", "agreed"], stem="snowball") == ["agr", "agre"]


def test_every_stem_that_is_printed_finds_itself(sh):
    sh("sem-cooc --stem snowball -o c.npz", "the experimental experience of the universe agreed")
    thesaurus = sh("sem-sim -s c.npz --measure count -k 9").rows
    printed = list(dict.fromkeys(row[0] for row in thesaurus))
    assert sorted(printed) == ["agre", "experi", "experiment-", "of", "the", "univers"]
    assert {row[1] for row in thesaurus} == set(printed)
    assert sh(f"sem-sim -s c.npz --measure count -k 9 {' '.join(printed)}").rows == thesaurus
    assert "counted as 'experi'; for the stem" in sh("sem-sim -s c.npz experiment").err


def test_a_long_list_of_stems_names_their_rows():
    stems = ["agr", "agre", *(f"w{n}" for n in range(20))]
    assert row_names(" ".join(["agreed", *stems]), stems, stem="snowball") == stems


def test_a_stop_word_is_told_so_though_its_stem_has_a_row():
    counts = semtools.cooc(["olan oldu şeker"], stem="lemma", stopwords="auto")
    with pytest.raises(SemError, match="'olan' is a stop word"):
        semtools.sim(counts, "olan")


def test_a_derived_word_with_no_row_takes_its_base_but_never_its_opposite():
    queries = ["gözlükçüler", "tuzlular", "şekersiz", "tuzluk"]
    found = row_names("gözlük tuzlu şeker tuzluk", queries, "rows_or_bases", stem="lemma")
    assert found == ["gözlük", "tuzlu", None, "tuzluk"]


def test_a_damaged_cache_is_rebuilt_and_an_unusable_one_is_done_without(tmp_path, monkeypatch):
    # Kernels are not used here, so only the dictionary needs the cache. Malay's is small.
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    assert lemmas(["bukunya"], "ms") == ["buku"]
    [path] = tmp_path.glob("semtools/lemmas-*")
    whole = path.read_bytes()
    for damaged in (whole[:4096] + bytes(4096) + whole[8192:], whole[:-1], b"", bytes(4)):
        path.write_bytes(damaged)
        assert lemmas(["bukunya"], "ms") == ["buku"] and path.read_bytes() == whole
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    heard = Notes()
    with listening(heard):
        assert lemmas(["bukunya"], "ms") == ["buku"]
    assert "XDG_CACHE_HOME" in heard.notes[-1]


class Notes(Listener):
    def __init__(self):
        self.notes = []

    def note(self, message):
        self.notes.append(message)


def test_every_lemma_of_the_news_is_its_own_lemma(sh, data):
    tokens = sh(f"sem-tokenize --plain --stem lemma {data}/tr/news.txt").out
    distinct = sorted(set(tokens.split()))
    assert len(distinct) > 50_000 and lemmas(distinct) == distinct
    # Fewer words at a time are lemmatised by the rules themselves, and not by their cached results.
    forms = sorted(set((data / "tr/news.txt").read_text()[:2_000_000].split()))
    assert lemmas(forms)[::5] == lemmas(forms[::5])


def test_lemmas_agree_with_a_treebank(data):
    treebank = (data / "tr/gold/tr_boun-ud-dev.conllu").read_text()
    rows = re.findall(r"(?m)^\d+\t([^\t]+)\t([^\t]+)\t(?:NOUN|VERB|ADJ|ADV)\t", treebank)
    words, gold = map(list, zip(*rows, strict=True))
    assert sum(map(str.__eq__, lemmas(words), fold_each(gold, "tr"))) / len(rows) >= 0.91
