"""Write the same text in each format: corpus_files.py TEXT FOLDER LINES."""

import csv
import json
import re
import sys
from html import escape
from itertools import islice
from pathlib import Path


def write_all(text: Path, folder: Path, lines: int) -> None:
    """Articles where the format has paragraphs, and else sentences: short rows cost the most."""
    with text.open(encoding="utf-8") as file:
        cleaned = [re.sub(r"[\x00-\x1f]", " ", line).strip() for line in islice(file, lines)]
    articles = [re.split(r"(?<=[.?]) +(?=\w)", article) for article in cleaned]
    rows = [(f"c{at % 7}", line) for at, article in enumerate(articles) for line in article]
    folder.mkdir()

    def write(name: str, parts: object, start: str = "", end: str = "") -> None:
        (folder / name).write_text(start + "".join(parts) + end, encoding="utf-8")

    def xml(line: str) -> str:
        return escape(line, quote=False)

    def vertical(line: str) -> str:
        tokens = map(xml, re.findall(r"\w[\w']*|\S", line))
        return "<s>\n" + "".join(f"{token}\tNoun\t{token.lower()}\n" for token in tokens) + "</s>\n"

    def annotated(word: str) -> str:
        return f'<w lemma="{escape(word.lower())}" pos="N">{xml(word)}</w>'

    def clock(seconds: int) -> str:
        return f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02},000"

    write("plain.txt", (f"{line}\n" for _, line in rows))
    write("labelled.txt", (f"{label}\t{line}\n" for label, line in rows))
    write("fasttext.txt", (f"__label__{label} {line}\n" for label, line in rows))
    write(
        "a.jsonl", (json.dumps({"label": a, "text": b}, ensure_ascii=False) + "\n" for a, b in rows)
    )
    write("tei.xml", (f"<p>{xml(line)}</p>\n" for _, line in rows), "<TEI><text>", "</text></TEI>")
    sentences = [f"<s>{''.join(map(annotated, line.split()))}</s>\n" for _, line in rows]
    write("words.xml", sentences, "<TEI><text>", "</text></TEI>")
    write("other_words.xml", sentences, "<book>", "</book>")
    records = (f'<doc label="c{at % 7}">{line}</doc>' for at, line in enumerate(sentences))
    write("record_words.xml", records, "<corpus>", "</corpus>")
    records = (f'<doc label="{label}"><text>{xml(line)}</text></doc>\n' for label, line in rows)
    write("records.xml", records, "<corpus>\n", "</corpus>")
    pages = enumerate("\n".join(article) for article in articles)
    write("wiki_00", (f'<doc id="{at}" url="u" title="T">\n{page}\n</doc>\n' for at, page in pages))
    pages = enumerate("".join(map(vertical, article)) for article in articles)
    write("a.vrt", (f'<text id="{at}">\n{page}</text>\n' for at, page in pages))
    cues = enumerate(line for _, line in rows)
    write("a.srt", (f"{at}\n{clock(at)} --> {clock(at + 1)}\n{line}\n\n" for at, line in cues))
    quoted = ((label, re.sub(r"['\\]", r"\\\g<0>", line)) for label, line in rows)
    attributes = "@attribute text string\n@attribute class {c0,c1,c2,c3,c4,c5,c6}"
    write("a.arff", (f"'{b}',{a}\n" for a, b in quoted), f"@relation r\n{attributes}\n@data\n")
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("label", "text"), *rows])
    _write_binary(folder, rows)


def _write_binary(folder: Path, rows: list[tuple[str, str]]) -> None:
    import docx
    import openpyxl
    import pyarrow.parquet

    labels, texts = map(list, zip(*rows, strict=True))
    table = pyarrow.table({"label": labels, "text": texts})
    pyarrow.parquet.write_table(table, folder / "a.parquet")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for label, text in [("label", "text"), *rows]:
        sheet.append((label, text.lstrip("=")))
    book.save(folder / "a.xlsx")
    document = docx.Document()
    body = "".join(f"<w:p><w:r><w:t>{escape(text)}</w:t></w:r></w:p>" for text in texts)
    for paragraph in docx.oxml.parse_xml(f"<w:body {docx.oxml.ns.nsdecls('w')}>{body}</w:body>"):
        document.element.body.append(paragraph)
    document.save(folder / "a.docx")


if __name__ == "__main__":
    write_all(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
