"""Lemmas, casing and languages against gold data, and what they cost."""

import re

from bench.harness import Bench

NEWS = '"$DATA/tr/news.txt"'
_CONTENT_WORDS = "NOUN|VERB|ADJ|ADV"
# By the name in a file's own; the rest are named by their code. Two are in old fonts' own codes.
_LANGUAGES = """chinese:zh czech:cs danish:da english:en french:fr georgian:und greek:el gr:el
    hungarian:hu icelandic:is irish:ga japanese:ja russian:ru se:sv si:sl vietnamese:und"""


def _tokens(bench: Bench, words: list[str], options: str = "") -> list[str]:
    (bench.scratch / "words.txt").write_text("".join(f"{word}\n" for word in words), "utf-8")
    command = f"sem-tokenize --lang tr --unit line {options} words.txt"
    return [line.split("\t")[2] for line in bench.run(command).out.splitlines()[1:]]


def _treebank(bench: Bench, tags: str = r"\w+") -> tuple[list[str], list[str]]:
    text = (bench.data / "tr/gold/tr_boun-ud-dev.conllu").read_text("utf-8")
    rows = re.findall(rf"(?m)^\d+\t([^\t]+)\t([^\t]+)\t(?:{tags})\t", text)
    return [form for form, _ in rows], [lemma for _, lemma in rows]


def _agreement(found: list[str], wanted: list[str]) -> float:
    return sum(a == b for a, b in zip(found, wanted, strict=True)) / len(wanted)


def lemmas(bench: Bench) -> None:
    ours = bench.time(f"sem-tokenize --plain --stem lemma {NEWS} > lemmas.txt")
    distinct = sorted(set((bench.scratch / "lemmas.txt").read_text("utf-8").split()))
    again = _tokens(bench, distinct, "--pretokenized --stem lemma")
    changed = sum(a != b for a, b in zip(again, distinct, strict=True))
    forms, gold = _treebank(bench, _CONTENT_WORDS)
    right = _agreement(_tokens(bench, forms, "--stem lemma"), _tokens(bench, gold))
    quality = f"{changed} of {len(distinct):,} not their own lemma; {right:.1%} of BOUN's right"
    bench.report("lemmas of tr/news.txt", ours, quality, "0; 91%")


def counting(bench: Bench) -> None:
    for stem in ("none", "lemma"):
        ours = bench.time(f"sem-cooc --stem {stem} {NEWS} > counts.npz")
        bench.report(f"window counts of tr/news.txt, --stem {stem}", ours)


def casing(bench: Bench) -> None:
    words = [form for form in _treebank(bench)[0] if form.isalpha()]
    lower = [word.replace("I", "ı").replace("İ", "i").lower() for word in words]
    back = _agreement(_tokens(bench, [word.replace("i", "İ").upper() for word in lower]), lower)
    ours = bench.time("sem-tokenize words.txt")
    bench.report("BOUN's words in capitals", ours, f"{back:.2%} come back", "99.5%")


def languages(bench: Bench) -> None:
    codes = dict(entry.split(":") for entry in _LANGUAGES.split())
    found, wanted = [], []
    for path in sorted((bench.data / "files/real/langs").iterdir()):
        name = path.stem.split("_")[1 if path.stem.startswith("UDHR") else 3]
        text = path.read_bytes()
        is_utf8 = text.decode(errors="ignore").encode() == text
        encoding = "utf-8" if is_utf8 else "iso-8859-7" if name == "gr" else "cp1252"
        run = bench.run(f"sem-tokenize --encoding {encoding} '{path}' || echo lang=refused")
        found += re.findall(r"lang=(\w+)", run.out)[:1]
        wanted.append(codes.get(name, name))
    right = round(len(wanted) * _agreement(found, wanted))
    ours = bench.time("sem-tokenize $DATA/files/real/langs/UDHR_french.txt")
    quality = f"{right} of {len(wanted)} right; {found.count('tr')} taken for Turkish"
    bench.report("the language of files/real/langs; time for one", ours, quality, "28; 0")
