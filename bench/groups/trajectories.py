"""sem-traj: its speed, what its features tell of authors, and what they tell of length."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from statistics import mean

import numpy as np

from bench.harness import Bench, Run

EXAMPLE = Path(__file__).parents[2] / "examples" / "authors"
AWK = "awk -F'\\t' -v OFS='\\t'"
CHOOSE = f"{AWK} -v size=8 -f '{EXAMPLE}/choose.awk'"
SHUFFLE = f"{AWK} -f '{EXAMPLE}/shuffle.awk'"
COLUMNS = '"$DATA/tr/630koseyazisi.tsv"'
NEWS = '"$DATA/tr/news.txt"'


def _space(bench: Bench) -> str:
    return bench.made("traj-space.npz", f"sem-cooc -w 2 {NEWS} | sem-embed -d 100 --npz")


def _narrow_space(bench: Bench, corpus: str) -> str:
    """A window of 1 groups words by their grammar, which is what --order needs."""
    command = f'sem-cooc -w 1 "$DATA/{corpus}" | sem-embed -d 50 --npz'
    return bench.made(f"narrow-{Path(corpus).stem}.npz", command)


def _accuracy(runs: list[Run], classifier: str) -> str:
    rows = [row for run in runs for row in run.records if row["classifier"] == classifier]
    return f"{mean(float(row['accuracy']) for row in rows):.2f}"


def speed(bench: Bench) -> None:
    space = _space(bench)
    tokens = bench.made("traj-tokens.txt", f"sem-tokenize --plain {NEWS}")
    ours = bench.time(f"sem-traj -s {space} {NEWS} -o traj.npz")
    loop = bench.time(f'python "$PEERS/traj_numpy.py" {space} {tokens} traj.npy')
    gaps = np.load(bench.scratch / "traj.npz")["values"] - np.load(bench.scratch / "traj.npy")
    quality = f"largest difference {abs(gaps).max():.0e}"
    bench.report("trajectories of tr/news.txt", ours, quality, "4x", {"numpy loop": (loop, "")})


def order_and_flow_speed(bench: Bench) -> None:
    for suffix in ("npz", "tsv"):
        command = f"sem-traj -s {_space(bench)} {NEWS} -o traj.{suffix}"
        plain = {"plain sem-traj": (bench.time(command), "")}
        for option in ("--order", "--flow"):
            job = f"{option} of tr/news.txt, as {suffix.upper()}"
            bench.report(job, bench.time(f"{command} {option}"), "", "0.67x", plain)


def authors(bench: Bench) -> None:
    made = bench.time(f"sem-traj --extended --lengths -s {_space(bench)} {COLUMNS} -o styles.tsv")
    runs = [
        bench.run(f"{CHOOSE} -v seed={seed} styles.tsv styles.tsv | sem-classify")
        for seed in range(1, 9)
    ]
    quality = f"{_accuracy(runs, 'svm')} (length alone {_accuracy(runs, 'length')})"
    bench.report("--extended, eight sets of 8 authors", made, quality, "75")


def _order_scores(bench: Bench, job: str, space: str, sets: list[str], target: str) -> None:
    """Each set is a command that writes tokenised texts. Each gets a shuffle of its own."""
    classify = f"sem-traj --order --lengths -s {space} --npz | sem-classify"
    real = [bench.run(f"{texts} | {classify}") for texts in sets]
    shuffled = [
        bench.run(f"{texts} | {SHUFFLE} -v seed={seed} | {classify}")
        for seed, texts in enumerate(sets, 1)
    ]
    controls = f"shuffled {_accuracy(shuffled, 'svm')}, length alone {_accuracy(real, 'length')}"
    quality = f"{_accuracy(real, 'svm')} ({controls})"
    bench.report(f"--order, {job}", real[0], quality, f"{target} (shuffled 18)")


def _held_out(tokens: str, bench: Bench) -> tuple[str, list[list[str]]]:
    """The header and the rows of every second author: --order was designed on the others."""
    header, *lines = (bench.scratch / tokens).read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines]
    authors = sorted({row[1] for row in rows})[1::2]
    return header, [row for row in rows if row[1] in authors]


def order_columnists(bench: Bench) -> None:
    space = _narrow_space(bench, "tr/news.txt")
    everyone = bench.made("traj-columns.tsv", f"sem-tokenize {COLUMNS}")
    header, rows = _held_out(everyone, bench)
    (bench.scratch / "held.tsv").write_text("\n".join([header, *map("\t".join, rows), ""]), "utf-8")
    for tokens, among in ((everyone, "all 18"), ("held.tsv", "the 9 held-out")):
        sets = [f"{CHOOSE} -v seed={seed} {tokens} {tokens}" for seed in range(1, 9)]
        _order_scores(bench, f"eight sets of 8 of {among} columnists", space, sets, "86")


def _in_common_order(texts: list[list[str]]) -> Iterator[list[str]]:
    """Each text's own tokens, drawn one by one as the step is likely in all the texts together."""
    common = {token for token, _ in Counter(chain(*texts)).most_common(300)}
    kinds: dict[str, int] = {}
    paths = [
        np.array([kinds.setdefault(t if t in common else f"-{t[-2:]}", len(kinds)) for t in text])
        for text in texts
    ]
    steps, rng = np.full((len(kinds), len(kinds)), 1e-3), np.random.default_rng(0)
    for path in paths:
        np.add.at(steps, (path[:-1], path[1:]), 1)
    odds = steps / steps.sum(axis=0)
    for text, path in zip(texts, paths, strict=True):
        places, is_left = [0], np.arange(len(path)) > 0
        while is_left.any():
            chances = (odds[path[places[-1]], path] * is_left).cumsum()
            places.append(int(chances.searchsorted(rng.random() * chances[-1], "right")))
            is_left[places[-1]] = False
        yield [text[place] for place in places]


def order_controls(bench: Bench) -> None:
    """What is left without the writers' own order, and what without their texts' lengths."""
    tokens = bench.made("traj-columns.tsv", f"sem-tokenize {COLUMNS}")
    header, *lines = (bench.scratch / tokens).read_text("utf-8").splitlines()
    names, _, texts = zip(*(line.rpartition("\t") for line in lines), strict=True)
    ordered = _in_common_order([text.split() for text in texts])
    rows = [f"{name}\t{' '.join(text)}" for name, text in zip(names, ordered, strict=True)]
    (bench.scratch / "common.tsv").write_text("\n".join([header, *rows, ""]), "utf-8")
    describe = f"sem-traj --order -s {_narrow_space(bench, 'tr/news.txt')}"
    for job, command in (
        ("in everyone's order", f"{describe} common.tsv"),
        (
            "the first 150 words",
            f"{describe} --sample 150 {tokens} | {AWK} 'NR == 1 || $1 ~ /#1$/'",
        ),
    ):
        made = bench.run(f"{command} > control.tsv")
        choose = f"{CHOOSE} -v seed=%d control.tsv control.tsv | sem-classify"
        runs = [bench.run(choose % seed) for seed in range(1, 9)]
        bench.report(f"--order, 8 columnists, {job}", made, _accuracy(runs, "svm"))


def order_novelists(bench: Bench) -> None:
    """20 evenly spaced runs of 1,000 words from each book, whose group is the book."""
    header, rows = _held_out(bench.made("traj-novels.tsv", 'sem-tokenize "$DATA/en/novels"'), bench)
    lines = [header.replace("\ttokens", "\tgroup\ttokens")]
    for book, author, text in rows:
        tokens = text.split()
        words = [place for place, token in enumerate(tokens) if token not in ("<.>", "<,>")]
        for first in np.linspace(0, len(words) - 1001, 20).astype(int):
            sample = " ".join(tokens[words[first] : words[first + 1000]])
            lines.append(f"{book}#{first}\t{author}\t{book}\t{sample}")
    (bench.scratch / "samples.tsv").write_text("\n".join([*lines, ""]), "utf-8")
    space = _narrow_space(bench, "en/wiki.txt")
    _order_scores(bench, "8 held-out novelists", space, ["cat samples.tsv"], "65")


def coherence(bench: Bench) -> None:
    space = bench.made("traj-wiki.npz", 'sem-cooc "$DATA/en/wiki.txt" | sem-embed --npz')
    tokens = bench.made("traj-c50.tsv", 'sem-tokenize "$DATA/en/c50/test"')
    header, *lines = (bench.scratch / tokens).read_text("utf-8").splitlines()
    rng, shuffled = random.Random(0), [header]
    for line in lines:
        names, _, text = line.rpartition("\t")
        sentences = [sentence.strip() for sentence in text.split("<.>") if sentence.strip()]
        shuffled.append(f"{names}\t{' <.> '.join(rng.sample(sentences, len(sentences)))}")
    (bench.scratch / "mixed.tsv").write_text("\n".join([*shuffled, ""]), "utf-8")
    real, mixed = (
        bench.run(f"sem-traj --flow -s {space} {each}") for each in (tokens, "mixed.tsv")
    )
    pairs = zip(real.records, mixed.records, strict=True)
    higher = mean(float(a["coherence"]) > float(b["coherence"]) for a, b in pairs)
    bench.report("coherence above that of shuffled sentences, C50", real, f"{higher:.1%}", "88%")


def flow_by_length(bench: Bench) -> None:
    """The mean of each measure over long samples of some novels, against short ones."""
    space = bench.made("traj-wiki.npz", 'sem-cooc "$DATA/en/wiki.txt" | sem-embed --npz')
    command = f'sem-traj --flow -s {space} "$DATA"/en/novels/[BC]*.txt --unit file --sample'
    short, long = (bench.run(f"{command} {size}") for size in (500, 2000))
    for name in list(short.records[0])[-8:]:
        means = (mean(float(row[name]) for row in run.records) for run in (short, long))
        bench.report(f"{name} at 500 and 2,000 words", long, "{:.4f}, {:.4f}".format(*means))


def length_alone(bench: Bench) -> None:
    """Two made-up authors: excerpts of two lengths, from columns dealt out at random."""
    words = bench.made("traj-columns.txt", f"sem-tokenize --plain {COLUMNS}")
    texts = [line.split() for line in (bench.scratch / words).read_text("utf-8").splitlines()]
    texts = [text for text in texts if len(text) >= 400]
    for short in (200, 100, 50):
        for seed in range(8):
            rng, lines = random.Random(seed), ["label\ttext"]
            for text, size in zip(rng.sample(texts, 70), [short, 400] * 35, strict=True):
                start = rng.randrange(len(text) - size + 1)
                lines.append(f"{size}\t{' '.join(text[start : start + size])}")
            (bench.scratch / f"cut{seed}.tsv").write_text("\n".join(lines), "utf-8")
        for option in ("", "--extended", "--order"):
            space = _narrow_space(bench, "tr/news.txt") if option == "--order" else _space(bench)
            command = f"sem-traj {option} -s {space} --npz"
            runs = [bench.run(f"{command} cut{seed}.tsv | sem-classify") for seed in range(8)]
            job = f"{option or 'the 100 features'}, {short} against 400 words"
            bench.report(job, runs[0], _accuracy(runs, "svm"), "about 50" if option else "")
