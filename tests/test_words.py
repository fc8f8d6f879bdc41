"""What a word is: apostrophes, casing, web text, numbers, and the versions of these rules."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import ROOT

import semtools
from semtools.corpus import corpus_of
from semtools.text.normalize import fold_each
from semtools.text.rules import with_versions
from semtools.text.tokenizer import Text, spell_documents

STORED = ROOT / "tests" / "stored" / "v1"


def spelled(text, lang, plain=True, **more):
    batches = Text(corpus_of([text]), with_versions({"lang": lang, **more})).tokens()
    return b"".join(batch.text for batch in spell_documents(batches, plain)).decode().strip()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("PARIS FITCH SARISIN KATI", "paris fitch sarısın katı"),
        ("COVID Covid IMF Instagram KIRMIZI ISPARTA", "covid covid imf instagram kırmızı ısparta"),
        ("FIFA CIA FBI MADRID TWITTER UNICEF XVI", "fifa cia fbi madrid twitter unicef xvi"),
        ("HAGI HAMILTON VINTAGE HARRIS KIRBY API", "hagi hamilton vintage harris kirby api"),
        ("KIBLE ALIYO SINIFSAL MAYIS BASKI RAGIP", "kıble alıyo sınıfsal mayıs baskı ragıp"),
        ("I don't, it's Ali'm McDonald's", "i don't it's ali mcdonald"),
        (
            "Ltd.Şti.'nin S&P'ye Prof.Dr.Ak :D oh:ddd ;P Not:Dün",
            "ltd.şti s&p prof dr ak oh not dün",
        ),
        ("Irak Iraq Islak Islam Isı ISIS Istanbul", "ırak iraq ıslak islam ısı isis istanbul"),
        ("SOYKIRIM KIYMET ŞANLIURFA YAPIYOR MI", "soykırım kıymet şanlıurfa yapıyor mı"),
        ("Kur'an'ı O'Connor \"Çalıkuşu\"nun A.Ş.'nin", "kur'an o'connor çalıkuşu a.ş"),
        (
            "mü'min Mu'cizeler ta'yin kat'iyyen Mes'ud'un",
            "mü'min mu'cizeler ta'yin kat'iyyen mes'ud",
        ),
        ("Ay'ın Li'nin Çin'liler Su'yu Muş'ludur Van'dakiler", "ay li çin su muş van"),
        ("O'nun O'Sullivan'a D'ye 3'er 1990'lı", "o o'sullivan d 3 1990"),
        ("(TFF)'ye “Nutuk”ta Türkiye' nin Ankara 'dan", "tff nutuk türkiye ankara"),
        ('\'evet\' de "geldi"dedi "ya sen"', "evet de geldi dedi ya sen"),
        ("Türkiye\x92nin \x93iyi\x94 a\x96b Ko\x9aice", "türkiye iyi a b košice"),
        ("bak https://t.co/Ab3 ya da ali@example.com", "bak ya da"),
        ("www.bel.tr'den pic.twitter.com/x1 @ayşe_k'ye a.b+c@x.edu.tr son", "son"),
        ("g&uuml;zel &amp; iyi<br>", "güzel iyi"),
        ("T&amp;uuml;rk&#39;&uuml;n &#x131;rk&#10;&lt;b&gt;AT&T; R&amp;D;", "türk ırk at&t r&d"),
        ("<a href='x y'>bir</a><!-- gizli not --><br />iki <3", "bir iki 3"),
        ("a<b ve c>d, 3 @ 5, amig@s", "a b ve c d 3 5 amig s"),
        ("\x1b[1;32myeşil\x1b[0m ot", "yeşil ot"),
        ("harika😍😍 #maç", "harika 😍 😍 maç"),
        ("❤️ ❤ 👍🏽 👨‍👩‍👧 🇹🇷🇩🇪 ©", "❤ ❤ 👍🏽 👨‍👩‍👧 🇹🇷 🇩🇪"),
    ],
)
def test_turkish_and_web_text(text, expected):
    assert spelled(text, "tr") == expected


def test_a_link_or_a_suffix_leaves_sentences_as_they_are():
    text = "Kaya A.Ş.'nin Ankara şubesi x.com/a?b=1. Yeni e@x.org.Son"
    expected = "kaya a.ş <,> ankara şubesi <.> yeni <.> son"
    assert spelled(text, "tr", plain=False) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A Ph.D. in C++, an M.SC. in c#.", "a ph.d <,> in c++ <,> an m.sc <,> in c# <.>"),
        ("AT&T's R&D S&P500 rock&roll 1&2 A& b", "at&t's r&d s&p500 rock <,> roll 1 <,> 2 a <,> b"),
        ("C+D a++ C#m Ph.Do Ph. D", "c <,> d a <,> c <,> m ph <.> do ph <.> d"),
        ("Maj. Roe v. Wade, p. 12. So", "maj <,> roe v <,> wade <,> p <,> 12 <.> so"),
        ("IŞIK Ankara'da Erdoğan's Qur'an ma'am", "ışık ankara erdoğan's qur'an ma'am"),
    ],
)
def test_english_with_marks_in_its_words(text, expected):
    assert spelled(text, "en", plain=False) == expected


@pytest.mark.parametrize(
    ("lang", "text", "expected"),
    [
        ("it", "dell'anno c’è quest'uomo O'Brien", "dell anno c è quest uomo o'brien"),
        ("fr", "L'homme lorsqu'il aujourd'hui d'été", "l homme lorsqu il aujourd'hui d été"),
        ("en", "don\x92t o'er", "don't o'er"),
    ],
)
def test_elision(lang, text, expected):
    assert spelled(text, lang, plain=False) == expected


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--numbers keep --hyphens split", "3,5 e <,> postaları b12 <,> 1990 <,> 95"),
        ("--numbers fold", "0 e <,> postaları b12 <,> 0 <,> 0"),
        ("--numbers drop --hyphens keep --stem lemma", "<_> e-posta b12 <,> <_>"),
    ],
)
def test_numbers_and_hyphens(sh, options, expected):
    assert sh(f"sem-tokenize {options}", "3,5 e-postaları B12 - 1990-95'te").rows[0][2] == expected


def test_numbers_and_hyphens_travel_to_queries(sh):
    sh("sem-cooc --numbers fold --hyphens keep -o c.npz", "e-posta 12 ağ\ne-posta 7")
    assert sh("sem-sim --measure count -s c.npz E-Posta 1999").rows[0][2] == "2"
    assert "numbers=keep" in sh.fails("sem-cooc --numbers keep c.npz -", "ağ 3")


def test_emoji_make_no_phrases(sh):
    text = "".join(f"iyi geceler w{n} 😂 😂 x{n}\n" for n in range(30))
    assert [row[0] for row in sh("sem-phrases -k 1", text).rows] == ["iyi geceler"]


PIECES = "ığ I a nin com www <b> < > = @ . / :// ' \" ) & ; # amp - 😍 🏽 🇹 \u200d \u0301 \x92"


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*PIECES.split(" "), *"C+:D ", "Ph"]), max_size=25),
    st.sampled_from(["tr", "it"]),
)
def test_any_text_gives_whole_tokens_in_one_document(pieces, lang):
    tokens = spelled("söz " + "".join(pieces), lang, plain=False).split(" ")
    assert tokens[0] == "söz" and all(token and "\n" not in token for token in tokens)


def test_long_words_and_heaps_of_accents_are_cut():
    assert spelled("a" + "\u0301\u0323" * 50_000 + " b", "en") == "a b"
    assert spelled("ğ" * 100_000 + " b", "tr") == "ğ" * 8192 + " b"


def test_queries_are_read_like_the_text():
    counts = semtools.cooc(['"Çalıkuşu"nun #maç COVID A.Ş. ışık C++ Ph.D.'], window=9)
    queries = ['"Çalıkuşu"nun', "#maç", "COVID'in", "A.Ş.'nin", "C++", "Ph.D."]
    found = semtools.sim(counts, queries, measure="count", top=1).to_pandas()
    assert list(found["query"]) == queries


def test_versions_are_recorded(sh):
    sh("sem-cooc --stem snowball | sem-embed -d 2 -o s.npz", "the cats saw dogs and birds")
    about = dict(sh("sem-convert --info s.npz").rows)
    assert about["rules"] == "3" and re.fullmatch(r"pystemmer-[\d.]+", about["stemmer"])


def test_files_without_versions_keep_their_own_rules(sh):
    header = "word1\tword2\tcount[kind=counts,lang=tr,stem=lemma,context=window]\n"
    sh.write("old.tsv", header + "covıd\tsuç\t3\nsuç\tcovıd\t3\n")
    assert sh("sem-sim --measure count -s old.tsv COVID suçlu").rows[0][2] == "3"


def test_text_is_not_added_to_counts_of_other_rules(sh):
    error = sh.fails(f"sem-cooc {STORED}/counts.npz -", "kedi köpek")
    assert "other token rules (rules=1" in error and "count all the text again" in error
    sh("sem-cooc -o new.npz", "kedi köpek")
    sh("sem-convert new.npz | sed 's/,rules=3//' > old.tsv")
    assert re.search("rules=3.*rules=1", sh.fails("sem-cooc new.npz old.tsv"))
    sh("sem-cooc --stem snowball --tsv | sed 's/pystemmer-/pystemmer-0./' > s.tsv", "a cat")
    assert "stemmer=pystemmer-0." in sh.fails("sem-cooc s.tsv -", "a cat")
    newer = "id\tlabel\ttokens[lang=tr,stem=none,rules=4]\n1\t\tkedi köpek\n"
    assert "newer token rules" in sh.fails("sem-cooc", newer)


def test_a_listed_abbreviation_is_found_with_its_last_point():
    assert semtools.cooc(["a Ph.D. in the U.S."], vocab=["Ph.D.", "U.S."]).rows == ["ph.d", "u.s"]


def test_words_of_rules_2_and_3_are_never_mixed(sh):
    old = STORED.parent / "rules-2/tr.counts.tsv"
    sh("sem-cooc --lang tr --stem lemma -w 1 -o new.npz", "kediler süt")
    assert re.search("rules=2.*rules=3", sh.fails(f"sem-cooc {old} new.npz"))
    added = sh(f"sem-cooc {old} - --tsv", "kediler süt")
    assert added.cells["kedi", "süt"] == 2 and "rules=2,stemmer=3" in added.out
    sh.write("stop.txt", "ve\n")
    embed = f"sem-embed -s {STORED}/../v2/space.npz"
    tokenized = f"sem-tokenize --stem lemma --stopwords stop.txt | {embed}"
    assert re.search("rules=3.*rules=2", sh.fails(tokenized, "kediler ve köpek"))


def test_upper_case_turkish_comes_back(data):
    treebank = (data / "tr/gold/tr_boun-ud-dev.conllu").read_text()
    words = [word for word in re.findall(r"(?m)^\d+\t([^\t]+)", treebank) if word.isalpha()]
    lower = [word.replace("I", "ı").replace("İ", "i").lower() for word in words]
    back = fold_each([word.replace("i", "İ").upper() for word in lower], "tr")
    assert sum(map(str.__eq__, lower, back)) / len(words) >= 0.995
