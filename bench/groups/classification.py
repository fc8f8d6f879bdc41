"""sem-classify: the lecture's news experiment, and its defaults against scikit-learn."""

import csv
import random
import shutil
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from statistics import mean

import numpy as np

from bench.harness import Bench, Run

HABER = '"$DATA/tr/1150haber"'
NEWS_SPLIT = f"{HABER}/train --test {HABER}/test --encoding cp1254"
COLUMNS = '"$DATA/tr/630koseyazisi.tsv"'
C50 = '"$DATA/en/c50"'
_ROLLING = "sem-classify --model novels.npz --sample 2000 --step 500 spliced.tsv"
BOTH = "word + character tf-idf, LinearSVC"


def _accuracy(run: Run | None) -> str:
    return run.records[0]["accuracy"] if run else ""


def _compare(bench: Bench, job: str, options: str, target: str, name: str, arguments: str) -> None:
    ours = bench.time(f"sem-classify {options}")
    peer = bench.peer(f'python "$PEERS/sklearn_classify.py" {arguments}', "sklearn")
    bench.report(job, ours, _accuracy(ours), target, {name: (peer, _accuracy(peer))})


def lecture_news(bench: Bench) -> None:
    counting = 'sem-cooc --stem lemma --context document --max-words 4500 "$DATA/tr/news.txt"'
    counts = bench.made("news-lemmas.npz", counting)
    for size, target in ((100, "93.25"), (10, "89.0")):
        space = bench.made(
            f"news-mds{size}.npz", f"sem-embed --npz --method mds -d {size} {counts}"
        )
        ours = bench.time(f"sem-classify {NEWS_SPLIT} -s {space} --classifier linear")
        bench.report(f"1150haber the lecture's way, {size}-d", ours, _accuracy(ours), target)


def news(bench: Bench) -> None:
    stemming = "sem-tokenize --stem lemma --encoding cp1254"
    parts = [bench.made(f"haber-{p}.tsv", f"{stemming} {HABER}/{p}") for p in ("train", "test")]
    peer = "tf-idf of ready lemmas, LinearSVC"
    _compare(bench, "1150haber", NEWS_SPLIT, "97", peer, f"words utf-8 {' '.join(parts)}")


def columnists(bench: Bench) -> None:
    _compare(bench, "630koseyazisi, 10 folds", COLUMNS, "97.5, 4x", BOTH, f"both utf-8 {COLUMNS}")


def reporters(bench: Bench) -> None:
    options, arguments = f"{C50}/train --test {C50}/test", f"both utf-8 {C50}/train {C50}/test"
    _compare(bench, "C50", options, "74.5, 4x", BOTH, arguments)


def small(bench: Bench) -> None:
    """The first 40 words of each of two columnists' first 15 texts."""
    lines = (bench.data / "tr" / "630koseyazisi.tsv").read_text("utf-8").split("\n")
    rows = [line.replace('"', "").split("\t") for line in lines[1:16] + lines[36:51]]
    cut = [f"{name}\t{label}\t{' '.join(text.split()[:40])}" for name, label, text in rows]
    (bench.scratch / "openings.tsv").write_text("\n".join([lines[0], *cut, ""]), "utf-8")
    _compare(bench, "10 KB, 10 folds", "openings.tsv", "4x", BOTH, "both utf-8 openings.tsv")


def _calibration_error(run: Run) -> float:
    """Over ten equal bins of probability."""
    gaps = [0.0] * 10
    for row in run.records:
        chance = float(row["probability"])
        gaps[min(int(10 * chance), 9)] += chance - (row["predicted"] == row["label"])
    return sum(map(abs, gaps)) / len(run.records)


def standard_splits(bench: Bench) -> None:
    for corpus, column, target in (
        ("en/20ng", "accuracy", "87.0, 2x, 600 MB"),
        ("en/ohsumed", "accuracy", "71.5, 1x"),
        ("en/mr", "accuracy", "79.0, 1x"),
        ("tr/offenseval", "macro_f1", "76.5, 1x"),
    ):
        train, test = (f'"$DATA/{corpus}/{part}.tsv"' for part in ("train", "test"))
        ours = bench.time(f"sem-classify {train} --test {test}")
        peer = bench.peer(f'python "$PEERS/sklearn_plain.py" {train} {test}', "sklearn")
        peers = {"the plain script": (peer, peer.records[0][column] if peer else "")}
        bench.report(f"{corpus}, {column}", ours, ours.records[0][column], target, peers)
        rows = bench.run(f"sem-classify {train} --test {test} --report rows")
        error = f"{_calibration_error(rows):.3f}"
        bench.report(f"{corpus}, calibration error", rows, error, "0.04")


def _write(bench: Bench, name: str, rows: Iterable[Iterable[str]]) -> str:
    with open(bench.scratch / name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file, "excel-tab").writerows([("label", "text"), *rows])
    return name


def _read(path: Path) -> list[list[str]]:
    """Labels and texts."""
    if path.is_dir():
        return [[f.parent.name, f.read_text("cp1254")] for f in sorted(path.glob("*/*"))]
    csv.field_size_limit(2**31 - 1)
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.reader(file, "excel-tab"))[1:]


def _report_mean(bench: Bench, job: str, runs: list[Run], target: str) -> None:
    bench.report(job, runs[-1], f"{mean(float(_accuracy(run)) for run in runs):.2f}", target)


def _shelves(bench: Bench) -> list[list[Path]]:
    """Each author's three novels."""
    novels = sorted((bench.data / "en" / "novels").iterdir())
    return [novels[start : start + 3] for start in range(0, len(novels), 3)]


def novels(bench: Bench) -> None:
    ours = bench.time('sem-classify "$DATA/en/novels"')
    bench.report("en/novels, folds", ours, _accuracy(ours), "96")
    shelves, runs, windows = _shelves(bench), [], []
    for held in range(3):
        folder = bench.scratch / f"novels{held}"
        folder.mkdir(exist_ok=True)
        for novel in (shelf[n] for shelf in shelves for n in range(3) if n != held):
            shutil.copy(novel, folder)
        bench.run(f"sem-classify {folder} --folds 0 --save novels.npz")
        texts = {s[held].name.partition("_")[0]: s[held].read_text("utf-8") for s in shelves}
        test = _write(bench, "third.tsv", ((a, " ".join(t.split())) for a, t in texts.items()))
        runs.append(bench.run(f"sem-classify --model novels.npz --test {test} --sample 5000"))
        windows += _spliced_windows(bench, texts)
    _report_mean(bench, "5,000-word excerpts of an author's third novel", runs, "85")
    job = "2,000-word windows of two of 17 authors, spliced"
    bench.report(job, bench.run(_ROLLING), f"{100 * mean(windows):.2f}", "95")


def _spliced_windows(bench: Bench, texts: dict[str, str]) -> list[bool]:
    """Whether each window is named right, of those that lie within one author's 12,000 words."""
    authors, part = list(texts), 12_000
    pairs = list(zip(authors, authors[1:] + authors[:1], strict=True))
    words = {author: text.split()[5000:] for author, text in texts.items()}
    spliced = [("", " ".join(words[a][:part] + words[b][part : 2 * part])) for a, b in pairs]
    _write(bench, "spliced.tsv", spliced)
    verdicts = []
    for row in bench.run(_ROLLING).records:
        first, second = pairs[int(row["document"]) - 1]
        # Our words are not quite those between spaces, so the seam is known only roughly.
        if int(row["end"]) <= part - 500 or int(row["start"]) >= part + 500:
            verdicts.append(row["predicted"] == (first if int(row["end"]) <= part else second))
    return verdicts


def known_authors(bench: Bench) -> None:
    runs = []
    for problem in sorted((bench.data / "pan19").iterdir()):
        known = [row for row in _read(problem / "test.tsv") if row[0] != "<UNK>"]
        test = _write(bench, "known.tsv", known)
        runs.append(bench.run(f"sem-classify {problem}/train.tsv --test {test}"))
    _report_mean(bench, "PAN19's known authors, mean of 12", runs, "")


def few_labels(bench: Bench) -> None:
    for corpus, suffix, size, target in (
        ("tr/1150haber", "", 2, "88"),
        ("en/20ng", ".tsv", 5, "65"),
    ):
        rows = _read(bench.data / corpus / f"train{suffix}")
        test = _write(bench, "test.tsv", _read(bench.data / corpus / f"test{suffix}"))
        runs: dict[str, list[Run]] = {"and the rest unlabelled": [], "alone": []}
        for draw in range(5):
            random.Random(draw).shuffle(rows)
            seen: Counter[str] = Counter()
            few = []
            for label, text in rows:
                seen[label] += 1
                few.append([label if seen[label] <= size else "", text])
            for found, kept in zip(runs.values(), (few, [r for r in few if r[0]]), strict=True):
                found.append(
                    bench.run(f"sem-classify {_write(bench, 'few.tsv', kept)} --test {test}")
                )
        for (how, found), goal in zip(runs.items(), (target, ""), strict=True):
            _report_mean(bench, f"{corpus}, {size} labels a class {how}", found, goal)


def many_classes(bench: Bench) -> None:
    """Five runs of 20 words from each of 2,000 news texts, each text a class."""
    with open(bench.data / "tr" / "news.txt", encoding="utf-8") as file:
        texts = list(islice((w for line in file if len(w := line.split()) >= 120), 2000))
    for name, parts in (("many.tsv", (0, 1, 2, 4, 5)), ("many-test.tsv", (3,))):
        cut = ((n, text[20 * p : 20 * p + 20]) for n, text in enumerate(texts) for p in parts)
        _write(bench, name, ((f"c{n}", " ".join(words)) for n, words in cut))
    ours = bench.time("sem-classify many.tsv --folds 0 --save many.npz")
    accuracy = _accuracy(bench.run("sem-classify --model many.npz --test many-test.tsv"))
    quality = f"{accuracy}, {(bench.scratch / 'many.npz').stat().st_size / 1e6:.0f} MB model"
    bench.report("2,000 classes of 10,000 short texts", ours, quality, "20 s, 100 MB model")


def own_algorithms(bench: Bench) -> None:
    """Each classifier that is written here though scikit-learn has it, with folds and scores."""
    for height in (600, 5000):
        rng, classes = np.random.default_rng(0), np.arange(height) % 8
        values = rng.normal(size=(height, 100)) + 0.3 * rng.normal(size=(8, 100))[classes]
        header = ",".join([*(f"x{n}" for n in range(100)), "label"])
        table = np.column_stack([values, classes])
        np.savetxt(bench.scratch / "table.csv", table, "%.5g", ",", header=header, comments="")
        for name in ("svm", "logistic", "nb", "knn", "linear", "tree", "forest"):
            ours = bench.time(f"sem-classify table.csv --classifier {name}")
            peer = bench.peer(f'python "$PEERS/sklearn_table.py" {name} table.csv', "sklearn")
            job = f"{name}, {height:,} rows of 100, 10 folds"
            bench.report(
                job, ours, _accuracy(ours), "3x", {"scikit-learn": (peer, _accuracy(peer))}
            )
