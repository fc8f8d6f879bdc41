"""Telling and naming the language. The sample sentences are model-written."""

import gzip

import pytest

from semtools.text import identification
from semtools.text.identification import EXCERPTS, excerpts_of, language_shares
from semtools.text.languages import language_code

TURKISH = "Çocuklar bahçede oynarken yağmur başladı ve hepsi koşarak sınıfa döndü.\n"
ENGLISH = "The children were in the garden when it began to rain, so they ran inside.\n"


def language_of(text):
    return language_shares(excerpts_of(text, EXCERPTS))[0][0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ich möchte für Ihre Söhne", "de"),
        ("Дети играли в саду, когда начался дождь.", "ru"),
        ("Los niños jugaban en el jardín cuando empezó a llover.", "es"),
        ("A gyerekek a kertben játszottak, amikor eleredt az eső.", "hu"),
        ("Uşaqlar bağçada oynayarkən yağış başladı və hamı sinfə qayıtdı.", "az"),
        ("cocuklar bahcede oynarken yagmur basladi ve hepsi sinifa dondu", "tr"),
        ("köpek süt içti", "tr"),
        ("kediler geldi", "tr"),
        ("Ankara'da kar", "tr"),
        ("solar panel data", "en"),
    ],
)
def test_languages_are_told(text, expected):
    assert language_of(text.encode()) == expected


def test_plain_turkish_and_english_need_no_model(monkeypatch):
    monkeypatch.delattr(identification, "_model")
    texts = [TURKISH * 50, ENGLISH * 50, "w1 w2 w3 w4 w5 w6 w7", "cat dog", "!"]
    assert [language_of(text.encode()) for text in texts] == ["tr", "en", "en", "en", "en"]


def test_another_language_is_named_and_stemmed(sh):
    result = sh("sem-tokenize --plain --stem snowball", "Дети играли в саду, когда начался дождь.")
    assert result.out.startswith("дет игра") and "Russian (ru)" in result.err


def test_codes(sh):
    given = ["tur", "TR", "tr-TR", "tr_TR.UTF-8", "Turkish", "ger", "deu", "grc", "no"]
    assert list(map(language_code, given)) == [*["tr"] * 5, "de", "de", "grc", "no"]
    assert sh("sem-tokenize --plain --lang tur", "IRMAK'ta").out == "ırmak\n"
    assert "xx is not a language code" in sh.fails("sem-tokenize --lang xx", "a", status=2)


def test_mixed_input_is_read_in_its_main_language(sh):
    sh.write("mixed/a.txt", ENGLISH * 8000)
    sh.write("mixed/b.txt", (TURKISH * 20_000).encode("utf-16"))
    sh.write("mixed/c.txt.gz", gzip.compress((TURKISH * 100).encode()))
    sh.write("all.txt", ENGLISH * 8000 + TURKISH * 30_000)
    for name in ("mixed", "all.txt"):
        result = sh(f"sem-tokenize {name} -o out.tsv && head -n 1 out.tsv")
        assert "lang=tr" in result.out and "of it is English (en)" in result.err
    sh.write("all.txt", ENGLISH * 16_000 + TURKISH * 30_000)
    piped = sh("cat all.txt | sem-tokenize -o out.tsv && head -n 1 out.tsv")
    assert "lang=en" in piped.out and "most of the rest is Turkish (tr)" in piped.err


def test_real_texts(data):
    names = """chinese:zh czech:cs danish:da english:en french:fr greek:el hungarian:hu icelandic:is
        irish:ga japanese:ja russian:ru se:sv si:sl"""
    # Two are in the private codes of old fonts.
    codes = dict(name.split(":") for name in f"{names} georgian:und vietnamese:und gr:el".split())
    for path in (data / "files/real/langs").iterdir():
        name = path.stem.split("_")[1 if path.stem.startswith("UDHR") else 3]
        text = path.read_text("iso-8859-7").encode() if name == "gr" else path.read_bytes()
        assert language_of(text) == codes.get(name, name), path.name
