"""Reading the formats of corpus work, beside the same text as plain lines."""

from pathlib import Path

from bench.groups.counting import NEWS
from bench.harness import Bench

ARTICLES = 24_000
MAKER = Path(__file__).parents[1] / "corpus_files.py"
TOKENIZE = "sem-tokenize --lang tr {} > /dev/null"
STREAMED = {
    "TEI": "tei.xml",
    "TEI with an element a word": "words.xml",
    "TEI's lemmas": "words.xml --text-field lemma",
    "other XML with an element a word": "other_words.xml",
    "XML records": "records.xml",
    "XML records with an element a word": "record_words.xml",
    "vertical": "a.vrt",
    "WikiExtractor": "wiki_00",
    "SubRip": "a.srt",
    "ARFF": "a.arff",
    "Parquet": "a.parquet",
    "labelled lines": "labelled.txt",
    "CSV": "a.csv",
    "JSON Lines": "a.jsonl",
    "fastText": "fasttext.txt",
}
# What a user of each library would write to get the texts.
OFFICE = {
    "Excel": (
        "a.xlsx",
        "python_calamine",
        "lib.CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()",
    ),
    "Word": ("a.docx", "docx", "[p.text for p in lib.Document(path).paragraphs]"),
}
READ_ONLY = (
    "from semtools.formats.documents import folders, options, reader; "
    "all(reader.read_corpus(folders.document_files([path]), options.ReadOptions()).batches)"
)


def _files(bench: Bench, folder: str = "formats", articles: int = ARTICLES) -> str:
    if not (bench.scratch / folder).exists():
        bench.run(f'python "{MAKER}" {NEWS} {folder} {articles}')
    return folder


def streamed(bench: Bench) -> None:
    """The ratio is plain lines' time over ours, so the target of 3 times reads 0.33."""
    plain = bench.time(TOKENIZE.format(f"{_files(bench)}/plain.txt"))
    for name, file in STREAMED.items():
        ours = bench.time(TOKENIZE.format(f"{_files(bench)}/{file}"))
        quality = f"{ours.seconds / plain.seconds:.1f} times as long"
        bench.report(f"tokenising {name}", ours, quality, "0.33x", {"plain lines": (plain, "")})


def office(bench: Bench) -> None:
    for name, (file, library, code) in OFFICE.items():
        path = f"{_files(bench)}/{file}"
        python = f"python -c 'path = \"{path}\"; {{}}'"
        peer = bench.peer(python.format(f"import {library} as lib; {code}"), library)
        ours = bench.time(python.format(READ_ONLY))
        bench.report(f"reading {name}", ours, "", "0.67x", {library: (peer, "")})
        whole = bench.time(TOKENIZE.format(path))
        bench.report(f"reading and tokenising {name}", whole, "", "0.67x", {library: (peer, "")})


def memory(bench: Bench) -> None:
    folders = _files(bench, "formats-quarter", ARTICLES // 4), _files(bench)
    for name, file in {"plain lines": "plain.txt", **STREAMED, "Word": "a.docx"}.items():
        if "--" in file:
            continue
        small, large = (
            bench.run(f"python -c 'path = \"{folder}/{file}\"; {READ_ONLY}'") for folder in folders
        )
        quality = f"{small.peak_mb:.0f} MB on a quarter of it"
        bench.report(f"memory to read {name}", large, quality, "flat")
