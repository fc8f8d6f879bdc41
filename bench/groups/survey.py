"""Every variant of every command, against the cost of reading its input and writing its output.

The floor for documents is tokenising them; for a table it is copying it to NPZ. The rows of each
group come out with the widest gap first.
"""

from collections.abc import Iterator
from typing import NamedTuple

from bench.harness import Bench, Run
from semtools.api.saving import WRITERS
from semtools.classification.classifiers import CLASSIFIERS
from semtools.classification.features import FEATURE_SETS
from semtools.clustering.methods import METHODS
from semtools.counting.contexts import COLUMNS, CONTEXTS
from semtools.counting.keywords import SCORES as KEYWORD_SCORES
from semtools.counting.phrase_scores import SCORES
from semtools.embedding.distances import DISTANCES
from semtools.plots.kinds import KINDS
from semtools.similarity.measures import MEASURES

SMALL, LARGE = 10_000, 20_000_000
SOURCES = {"tr": "tr/news.txt", "en": "en/wiki.txt"}
WORD = {"tr": "ve", "en": "the"}
# Labels by place in the file, which topics follow, and few enough documents for ten folds each.
LABELLED = """awk 'BEGIN { print "label\\ttext" } { t = t " " $0 }
    length(t) > %d { gsub(/[\\t"]/, " ", t); print "c" int((n += 1) / %d) %% 3 "\\t" t; t = "" }'"""


class Job(NamedTuple):
    command: str
    floor: str


def _documents(path: str, options: str, space: str) -> Iterator[Job]:
    """The commands that take any text."""
    floor = f"sem-tokenize {options} {path}"
    for command in (
        "sem-cooc",
        "sem-cooc --context sentence --max-words 3000",
        "sem-cooc --context frame",
        "sem-phrases",
        "sem-phrases --join",
        "sem-freq",
        "sem-freq --forms",
        "sem-kwic 'a*'",
        f"sem-embed --npz -s {space}",
        f"sem-traj --npz -s {space}",
    ):
        yield Job(f"{command} {options} {path}", floor)


def _text_variants(text: str, space: str, word: str) -> Iterator[Job]:
    commands = [
        f"sem-cooc --context {name} --max-words 3000" for name in CONTEXTS if name != "html"
    ]
    commands += [f"sem-cooc --columns {name}" for name in COLUMNS]
    commands += ["sem-cooc --weight harmonic", "sem-cooc --count once"]
    commands += [f"sem-phrases --score {name}" for name in SCORES]
    commands += [f"sem-tokenize --stem {name}" for name in ("snowball", "prefix", "lemma")]
    commands += [f"sem-traj --npz --extended -s {space}", f"sem-sim -s {space} {word} --docs"]
    commands += [f"sem-traj --npz --{name} -s {space}" for name in ("order", "flow")]
    commands += [f"sem-freq --keywords --score {name}" for name in KEYWORD_SCORES]
    commands += ["sem-freq --table --npz", "sem-freq --table --npz --sample 20 --max-words 100"]
    commands += [f"sem-kwic {word}", f"sem-kwic --sort left {word}", f"sem-kwic --near 'a*' {word}"]
    commands += ["sem-cooc --side right", "sem-tokenize --numbers fold --hyphens keep"]
    commands += ["sem-classify", "sem-classify --open"]
    for command in commands:
        yield Job(f"{command} {text}", f"sem-tokenize {text}")


def _classifying(text: str, vectors: str, space: str) -> Iterator[Job]:
    for name in FEATURE_SETS:
        needed = f"-s {space}" if name.startswith(("space", "traj")) else ""
        yield Job(f"sem-classify --features {name} {needed} {text}", f"sem-tokenize {text}")
    for name in CLASSIFIERS:
        yield Job(f"sem-classify --classifier {name} {vectors}", f"sem-convert --npz {vectors}")


def _tables(names: dict[str, str], word: str) -> Iterator[Job]:
    measures = [
        name
        for name, kind in MEASURES.items()
        if "tree" not in kind.options and "delta" not in name
    ]
    commands = {
        "windows": ["sem-embed --npz", "sem-embed --npz --method ppmi", "sem-convert --tsv"],
        "by_document": ["sem-embed --npz"],
        "documents": [
            *(f"sem-sim --measure {name} {asked} -s" for name in measures for asked in (word, "")),
            *(
                f"sem-embed --npz --method mds --distance {name}"
                for name in DISTANCES
                if name != "given"
            ),
        ],
        "space": [
            f"sem-sim {word} -s",
            "sem-sim -k 10 -s",
            f"sem-sim --against {names['space']} -s",
            *(f"sem-convert --to {name}" for name in WRITERS),
            *(f"sem-cluster --max-words 5000 --method {name}" for name in METHODS),
            *(f"sem-plot --format png --kind {name}" for name in KINDS),
        ],
    }
    for kind, lines in commands.items():
        for command in lines:
            yield Job(f"{command} {names[kind]}", f"sem-convert --npz {names[kind]}")


def _slice(bench: Bench, lang: str, size: int) -> str:
    return bench.made(f"{lang}{size}.txt", f"head -c {size} \"$DATA/{SOURCES[lang]}\" | sed '$d'")


def _space(bench: Bench, text: str, options: str = "") -> str:
    name = f"{text}{'.lemma' if options else ''}.space.npz"
    return bench.made(name, f"sem-cooc {options} {text} | sem-embed --npz")


def _variants(bench: Bench, lang: str, size: int) -> Iterator[Job]:
    text = _slice(bench, lang, size)
    labelling = LABELLED % ((100, 10) if size == SMALL else (8000, 100))
    labelled = bench.made(f"{text}.tsv", f"fmt -w 100 {text} | {labelling}")
    space = _space(bench, text)
    names = {"space": space, "windows": bench.made(f"{text}.w.npz", f"sem-cooc {text}")}
    for kind, options in (
        ("documents", "--context document --max-words 3000"),
        ("by_document", "--columns documents"),
    ):
        names[kind] = bench.made(f"{text}.{kind}.npz", f"sem-cooc {options} {labelled}")
    vectors = bench.made(f"{text}.vectors.npz", f"sem-embed --npz -s {space} {labelled}")
    yield from _documents(text, "", space)
    yield from _documents(text, "--stem lemma", _space(bench, text, "--stem lemma"))
    yield from _text_variants(labelled, space, WORD[lang])
    yield from _classifying(labelled, vectors, space)
    yield from _tables(names, WORD[lang])
    for form in ("word2vec", "word2vec-binary", "glove", "mtx", "arff", "csv", "tsv"):
        foreign = bench.made(f"{space}.{form}", f"sem-convert --to {form} {space}")
        yield Job(f"sem-convert --npz {foreign}", f"sem-convert --npz {space}")
    gold = "tr/gold/{anlamver.csv,analogies.txt}" if lang == "tr" else "en/gold/{EN-*,q*,ap.csv}"
    if size == LARGE:
        yield Job(f"sem-eval -s {space} $DATA/{gold}", f"sem-convert --npz {space}")


def _rank(bench: Bench, jobs: Iterator[Job]) -> None:
    """One run each, and another if that one had to compile."""

    def timed(command: str) -> Run:
        run = bench.run(f"{command} 2>&1 > /dev/null")
        return timed(command) if "compiling" in run.out else run

    floors: dict[str, float] = {}
    rows = []
    for command, floor in jobs:
        if floor not in floors:
            floors[floor] = min(timed(floor).seconds for _ in range(2))
        run = timed(command)
        rows.append((run.seconds / floors[floor], " ".join(command.split()), run))
    for gap, command, run in sorted(rows, key=lambda row: -row[0]):
        bench.report(command, run, f"{gap:.1f} times its floor")


def small_turkish(bench: Bench) -> None:
    _rank(bench, _variants(bench, "tr", SMALL))


def small_english(bench: Bench) -> None:
    _rank(bench, _variants(bench, "en", SMALL))


def large_turkish(bench: Bench) -> None:
    _rank(bench, _variants(bench, "tr", LARGE))


def large_english(bench: Bench) -> None:
    _rank(bench, _variants(bench, "en", LARGE))


def library(bench: Bench) -> None:
    """Each function on strings and tables in memory, against its command on their files."""
    for size in (SMALL, LARGE):
        text = _slice(bench, "en", size)
        space, counts = _space(bench, text), bench.made(f"{text}.w.npz", f"sem-cooc {text}")
        calls = {
            "tokenize(lines)": f"sem-tokenize {text}",
            "cooc(lines)": f"sem-cooc {text}",
            "phrases(lines)": f"sem-phrases {text}",
            "freq(lines)": f"sem-freq {text}",
            "kwic('the', lines)": f"sem-kwic the {text}",
            "traj(lines, space=space)": f"sem-traj --npz -s {space} {text}",
            "embed(lines, space=space)": f"sem-embed --npz -s {space} {text}",
            f"embed(load('{counts}'))": f"sem-embed --npz {counts}",
            "sim(space, top=10)": f"sem-sim -k 10 -s {space}",
            "cluster(space)": f"sem-cluster {space}",
            "plot(space).render('png')": f"sem-plot --format png {space}",
        }
        start = f"from semtools import *; lines, space = list(open('{text}')), load('{space}')"
        _rank(bench, (Job(f'python -c "{start}; {call}"', line) for call, line in calls.items()))


def shapes(bench: Bench) -> None:
    """The same text in other shapes and formats, each against the same command on plain lines."""
    text = _slice(bench, "tr", LARGE)
    as_json = """sed 's/[\\\\"\\t]/ /g; s/.*/{"text": "&"}/'"""
    forms = [
        bench.made("tweets.txt", f"fmt -w 100 {text}"),
        bench.made("line.txt", f"tr '\\n' ' ' < {text}"),
        bench.made("text.gz", f"gzip -1 < {text}"),
        bench.made("text.jsonl", f"{as_json} {text}"),
        bench.made("text.csv", f"""echo text; sed 's/"/""/g; s/.*/"&"/' {text}"""),
        bench.made("text.html", f"sed 's/</ /g; s/^/<p>/' {text}"),
        bench.made("tokens.tsv", f"sem-tokenize {text}"),
        "files",
    ]
    bench.run(f"mkdir -p files && fmt -w 100 {text} | split -a 4 -l 5 - files/")
    space = _space(bench, text)

    def jobs() -> Iterator[Job]:
        for form in forms:
            pairs = zip(_documents(form, "", space), _documents(text, "", space), strict=True)
            yield Job(f"sem-tokenize {form}", f"sem-tokenize {text}")
            yield from (Job(odd.command, usual.command) for odd, usual in pairs)
        pages = "$DATA/en/html"
        yield Job(f"sem-cooc --context html {pages}", f"sem-tokenize {pages}")

    _rank(bench, jobs())
