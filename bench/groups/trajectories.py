"""sem-traj: its speed, what its features tell of authors, and what they tell of length."""

import random
from pathlib import Path
from statistics import mean

import numpy as np

from bench.harness import Bench, Run

CHOOSE = Path(__file__).parents[2] / "examples" / "authors" / "choose.awk"
COLUMNS = '"$DATA/tr/630koseyazisi.tsv"'
NEWS = '"$DATA/tr/news.txt"'


def _space(bench: Bench) -> str:
    return bench.made("traj-space.npz", f"sem-cooc -w 2 {NEWS} | sem-embed -d 100 --npz")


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


def authors(bench: Bench) -> None:
    made = bench.time(f"sem-traj --extended --lengths -s {_space(bench)} {COLUMNS} -o styles.tsv")
    choose = f"awk -F'\\t' -v size=8 -f '{CHOOSE}'"
    runs = [
        bench.run(f"{choose} -v seed={seed} styles.tsv styles.tsv | sem-classify")
        for seed in range(1, 9)
    ]
    quality = f"{_accuracy(runs, 'svm')} (length alone {_accuracy(runs, 'length')})"
    bench.report("--extended, eight sets of 8 authors", made, quality, "75")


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
        extended, plain = (
            [
                bench.run(f"sem-traj {option} -s {_space(bench)} cut{seed}.tsv | sem-classify")
                for seed in range(8)
            ]
            for option in ("--extended", "")
        )
        quality = f"{_accuracy(extended, 'svm')} (without --extended {_accuracy(plain, 'svm')})"
        bench.report(f"--extended, {short} against 400 words", extended[0], quality, "about 50")
