"""E-mail and Markdown give what was written, without its wrapping. Samples are model-written."""

from email.message import EmailMessage

import pytest
from reading import documents, refusal, spaced, texts

BODY = "Toplantı yarın öğleden sonra başlıyor, çünkü bütçe görüşmeleri henüz bitmiş değil."
READ = f"Bütçe {BODY}"


def mail(body=BODY, sender="ada@example.org", **how):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "Bütçe"
    message.set_content(body, **how)
    return message


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-9"])
@pytest.mark.parametrize("cte", ["8bit", "quoted-printable", "base64"])
@pytest.mark.parametrize(
    ("name", "line_end"), [("a.eml", b"\r\n"), ("1", b"\n"), ("b.eml", b" \r")]
)
def test_a_mail_is_its_subject_and_body(sh, charset, cte, name, line_end):
    raw = bytes(mail(charset=charset, cte=cte)).replace(b"\n", line_end)
    assert texts(sh.write(name, raw)) == [READ]


def test_attachments_second_versions_and_quoted_lines_are_left_out(sh):
    message = mail(f"{BODY}\n> Ne zaman?\n")
    message.add_alternative(f"<p>{BODY}</p>", subtype="html")
    message.add_attachment("ekteki not", filename="not.txt")
    assert texts(sh.write("a.eml", bytes(message))) == [READ]
    page = mail(f"<style>p {{}}</style><p>{BODY}<blockquote>Ne zaman?</blockquote>", subtype="html")
    assert texts(sh.write("b.eml", bytes(page))) == [READ]


def test_text_goes_on_after_a_picture(sh):
    message = mail()
    message.add_attachment(b"GIF89a", "image", "gif", disposition="inline")
    message.add_attachment("Sonra", disposition="inline")
    assert texts(sh.write("a.eml", bytes(message))) == [f"{READ} Sonra"]


def test_an_mbox_is_its_messages_across_chunks(sh):
    senders = [f"u{number % 3}@example.org" for number in range(2000)]
    body = f"{BODY}\nFrom here on, at 10:30\n" + "söz " * 100
    start = b"From nobody Sat Jan  3 01:05:34 2026\n"
    path = sh.write("inbox", b"".join(start + bytes(mail(body, s)) + b"\n" for s in senders))
    found = documents(path, label="from")
    assert [each[1] for each in found] == senders
    assert {spaced(each[3]) for each in found} == {spaced(f"Bütçe {body}")}
    assert len(documents(path, unit="file")) == 1
    assert "no header 'topic'" in refusal(path, label="topic")


def test_a_mail_without_a_character_set_needs_the_encoding(sh):
    path = sh.write("a.eml", f"From: ada@example.org\n\n{BODY}".encode("cp1254"))
    assert "--encoding" in refusal(path)
    assert texts(path, encoding="cp1254") == [BODY]


@pytest.mark.parametrize("has_parts", [False, True])
def test_mails_that_cat_has_joined_are_refused(sh, has_parts):
    message = mail(cte="base64")
    if has_parts:
        message.add_attachment("not", filename="not.txt")
    assert "run together" in sh.fails("sem-freq", bytes(message) * 2)
    assert sh("sem-kwic toplantı", bytes(message)).records[0]["match"] == "Toplantı"


def test_a_memo_is_prose(sh):
    lines = ["From: Ada", "To: Efe", "Subject: lunch", "Shall we go?"]
    assert texts(sh.write("memo.txt", "\n".join(lines))) == lines


NOTES = """---
title: Notes
---
# Vowel harmony

The suffix in ev**ler**de is _plural_[^1],
as [a grammar](books/grammar.html) says. ![chart](img/chart.png)

    An indented paragraph.

```python
import nltk
```

[^1]: Lecture
"""


def test_markdown_is_its_prose(sh):
    blocks = [
        "Vowel harmony",
        "The suffix in evlerde is plural, as a grammar says.",
        "An indented paragraph.",
        "Lecture",
    ]
    assert texts(sh.write("notes/week.md", NOTES)) == blocks
    assert texts(sh.folder / "notes") == [" ".join(blocks)]
