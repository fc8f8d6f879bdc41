"""What it costs to verify stored numbers."""

from bench.groups.counting import WIKI
from bench.harness import Bench


def verifying(bench: Bench) -> None:
    ours = bench.time(f"sem-cooc {WIKI} | sem-embed > space.npz")
    counts = bench.made("wiki.npz", f"sem-cooc {WIKI}")
    # An upper bound: it also reads the names, which an unchecked table needs too.
    seconds = float(bench.time(f'python "$PEERS/verifying.py" {counts}').records[0]["seconds"])
    share = f"checks take {seconds:.2f} s, {seconds / ours.seconds:.1%}"
    bench.report("en/wiki.txt to a space, verified", ours, share, "under 5%")
