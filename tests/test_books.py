"""Wrapped prose, line-end hyphens, boilerplate and long runs. The prose is model-written."""

import textwrap

import pytest

from semtools.formats.documents.books import without_boilerplate, without_line_end_hyphens
from semtools.formats.documents.plain import Origin, plain_batches

PARAGRAPHS = [
    "Sabah erkenden okula gelen öğretmen, bahçede bekleyen öğrencilerin yanına gitti ve onlara o "
    "gün yapılacak geziyi uzun uzun anlattı. Çocuklar sevinçle otobüse doğru koşarken müdür de "
    "pencereden onları izliyor, bir yandan da elindeki listeyi gözden geçiriyordu ama dalgındı.",
    "Yol boyunca şarkılar söylendi, bilmeceler soruldu ve en arkada oturan iki kardeş bütün "
    "kurabiyeleri kimseye sezdirmeden bitirdi. Göl kıyısına vardıklarında güneş çoktan yükselmiş, "
    "balıkçılar ağlarını toplayıp dönmüştü.",
] * 2


def wrapped(between="\n\n"):
    return between.join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPHS) + "\n"


@pytest.mark.parametrize(
    "book",
    [
        wrapped(),
        wrapped().replace("\n", "\r\n"),
        wrapped().replace("\n", "\n\n"),
        wrapped("\n"),
        wrapped().replace("öğrencilerin\n", "öğren-\ncilerin "),
        wrapped().replace("öğrencilerin\n", "öğren\u00ad\n\fcilerin "),
    ],
)
def test_wrapped_prose_is_read_by_paragraphs(sh, book):
    result = sh("sem-tokenize", book)
    assert result.out == sh("sem-tokenize", "\n".join(PARAGRAPHS)).out
    assert "--unit line" in result.err


def test_ragged_lines_in_paragraphs_are_wrapped_prose(sh):
    paragraph = "Madde 4 -\nBu kanunda geçen terimler, aşağıdaki anlamlarda\nve\nkullanılır.\n\n"
    result = sh("sem-tokenize --plain", paragraph * 12)
    assert len(result.out.splitlines()) == 12 and "by paragraphs" in result.err
    posts = "bugün hava çok güzel ama ben evdeyim\nyarın\nsınav var. of\nbitti.\n\n" * 12
    assert "by paragraphs" not in sh("sem-tokenize --plain", posts).err


def test_the_unit_overrides(sh):
    book = wrapped().replace("öğrencilerin\n", "öğren-\ncilerin ")
    lines = sh("sem-tokenize --plain --unit line", book).out.splitlines()
    assert len(lines) == book.count("\n") and lines[0].endswith("öğren")


@pytest.mark.parametrize(
    "text",
    [
        "the cat sat on the mat and looked at the dog.\n" * 20,
        "w1 w2 w3 w4 w5 w6 w7 w8 w9 w10 w11 w12 w13 w14\n" * 20,
        "The evening comes upon the hill and field,\nAnd all the birds are still.\n" * 10,
    ],
)
def test_lines_that_are_documents_stay_so(sh, text):
    result = sh("sem-tokenize", text)
    assert len(result.rows) == 20 and not result.notes


def test_compounds_and_dashes_keep_their_hyphens():
    text = b"a well-known man, well-\nknown to all -\nand anti-\nDreyfus, con-\ncealed by"
    expected = b"a well-known man, well-known to all -\nand anti-\nDreyfus, concealed by"
    assert b"".join(without_line_end_hyphens([text])) == expected


BOOK = """The Project Gutenberg EBook of Nothing, by Nobody

*** START OF THIS PROJECT GUTENBERG EBOOK NOTHING: A TITLE
OF TWO LINES ***

{}

End of the Project Gutenberg EBook of Nothing

*** END OF THIS PROJECT GUTENBERG EBOOK NOTHING ***

licence terms
"""


@pytest.mark.parametrize("size", [300, 301, 5000])
def test_boilerplate_is_left_out_of_each_book(size):
    books = (BOOK.format("ığ " * 300) + BOOK.format("son")).encode()
    chunks = [books[start : start + size] for start in range(0, len(books), size)]
    assert b"".join(without_boilerplate(chunks)).decode().split() == ["ığ"] * 300 + ["son"]


@pytest.mark.parametrize("name", ["11-0.txt", "11-h.htm"])
def test_a_real_book(sh, data, name):
    words = sh(f"sem-tokenize --plain {data}/files/real/{name}").out.split()
    assert "gutenberg" not in words and words[-2:] == ["the", "end"] and len(words) > 26_000


@pytest.mark.parametrize("unit", ["line", "paragraph", "file"])
@pytest.mark.parametrize("run", [b"x", b"x,", b".", b" "])
def test_long_runs_come_in_bounded_batches(run, unit):
    chunks = [b"a ", *[run * (1 << 19)] * 8, b" b"]
    batches = [batch.text for batch in plain_batches(chunks, Origin("", ""), unit)]
    assert max(map(len, batches)) < 3 << 20
    assert b"".join(batches).split() == b"".join(chunks).split()


def test_a_long_run_of_blank_lines_keeps_rows_aligned():
    chunks = [b"a", *[b" " * 999 + b"\n"] * 2000, b"b\n\n"]
    *_, last = plain_batches(chunks, Origin("", ""), "line")
    assert last.documents.ids[-1] == "2001" and last.text.strip() == b"b"


def test_no_batch_ends_inside_a_tag():
    chunk = b"word " * 110_000 + b"<a title='one two three"
    first, *_ = plain_batches([chunk, b" four'> end"], Origin("", ""), "line")
    assert first.text.endswith(b"word")


def test_items_of_a_list_do_not_hide_ragged_prose(sh):
    item = "a) Açık rıza: Belirli bir konuya ilişkin ve\nözgür iradeyle açıklanan rızadır.\n\n"
    assert len(sh("sem-tokenize --plain", item * 12).out.splitlines()) == 12


def test_a_piped_table_of_poems_is_a_table(sh):
    poem = '"The evening comes upon the hill,\nAnd all the birds are still."'
    rows = "".join(f"Song {n},Poet of the {'NS'[n % 2]},{poem}\n" for n in range(12))
    assert len(sh("sem-tokenize", "poem_name,poet_name,poem_text\n" + rows).rows) == 12
