"""sem-classify --classifier c45 beside Weka's J48: the same predictions, and the time of each."""

import re
import sys
from pathlib import Path
from statistics import mean

from bench.harness import Bench

WEKA = Path("/usr/share/java/weka.jar")
J48 = f"java -Dfile.encoding=UTF-8 -cp {WEKA} weka.classifiers.trees.J48"
TURKISH = 'sem-cooc -w 2 "$DATA/tr/news.txt" | sem-embed -d 100 --npz'
ENGLISH = 'sem-cooc "$DATA/en/wiki.txt" | sem-embed --npz'
NEWS = '--encoding cp1254 "$DATA/tr/1150haber"'
C50 = '"$DATA/en/c50"'


def _compare(bench: Bench, job: str, describe: str, texts: str) -> None:
    """Each tool reads its own text format."""
    for part in ("train", "test"):
        bench.run(f"{describe} {texts}/{part} | tee {part}.tsv | sem-convert -o {part}.arff")
    ours = bench.run("sem-classify --classifier c45 train.tsv --test test.tsv --report rows")
    numbers = re.findall(
        r"(?m)^ *\d+ +\S+ +(\d+):", bench.run(f"{J48} -t train.arff -T test.arff -p 0").out
    )
    labels = sorted({row["label"] for row in ours.records})
    pairs = zip(ours.records, numbers, strict=True)
    same = mean(row["predicted"] == labels[int(number) - 1] for row, number in pairs)
    for how, our_options, options in (
        ("10 folds", "", "-o -v"),
        ("a test set", "--test test.tsv", "-T test.arff -o -v"),
    ):
        run = bench.time(f"sem-classify --classifier c45 train.tsv {our_options}")
        peer = {"J48": (bench.time(f"{J48} -t train.arff {options}"), "")}
        bench.report(f"c45, {job}, {how}", run, f"{same:.1%} as J48", "98%, 4x", peer)


def against_j48(bench: Bench) -> None:
    if not WEKA.exists():
        print("bench: skipping a peer: weka is not installed", file=sys.stderr)
        return
    turkish, english = bench.made("traj-space.npz", TURKISH), bench.made("traj-wiki.npz", ENGLISH)
    _compare(bench, "1150haber's trajectories", f"sem-traj -s {turkish}", NEWS)
    _compare(bench, "1150haber's mean vectors", f"sem-embed -s {turkish}", NEWS)
    _compare(bench, "C50's trajectories", f"sem-traj -s {english}", C50)
    _compare(bench, "C50's mean vectors", f"sem-embed -s {english}", C50)
