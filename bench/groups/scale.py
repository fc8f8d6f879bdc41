"""160 million tokens. These rows need about 15 GB in the temporary folder."""

from bench.groups.counting import WIKI, about, glove, glove_cells
from bench.harness import Bench

COPIES = 10
SCIPY_LAYOUTS = ("csr", "csc", "coo")


def _large(bench: Bench) -> str:
    return bench.made("large.txt", f'python "$PEERS/../grow.py" {WIKI} {COPIES}')


def _size(bench: Bench, name: str) -> float:
    return (bench.scratch / name).stat().st_size / 2**20


def capped(bench: Bench) -> None:
    free = bench.time(f"sem-cooc -w 5 {_large(bench)} > large.npz")
    properties = about(bench, "large.npz")
    sizes = ", ".join(f"{properties[key]:,} {key}" for key in ("tokens", "rows", "cells"))
    bench.report("window counts, no cap", free, f"{sizes}, {_size(bench, 'large.npz'):,.0f} MB")
    ours = bench.time("cat large.txt | sem-cooc -w 5 --memory 600M -j 64 > capped.npz")
    bench.run("cmp large.npz capped.npz && rm capped.npz")
    peer = glove(bench, bench.made("large.plain", "sem-tokenize --plain large.txt"), 0.6, False)
    quality = f"the same bytes; {ours.seconds / free.seconds:.2f} of the uncapped time"
    peers = {"GloVe's cooccur": (peer, glove_cells(bench, peer))}
    bench.report(
        "window counts, --memory 600M", ours, quality, "660 MB; 2.0 of the time; 3x", peers
    )
    bench.run("rm -f large.plain glove.bin")


def phrases(bench: Bench) -> None:
    free = bench.time(f"sem-phrases {_large(bench)} | cksum")
    ours = bench.time("cat large.txt | sem-phrases --memory 600M -j 64 | cksum")
    same = "the same" if free.out == ours.out else "DIFFERENT"
    quality = f"{same} bytes; {ours.seconds / free.seconds:.2f} of the uncapped time"
    bench.report("phrases, --memory 600M", ours, quality, "660 MB")


def piped_counts(bench: Bench) -> None:
    large = bench.made("large.npz", f"sem-cooc -w 5 {_large(bench)}")
    rows = bench.made("wiki-counts.tsv", f"sem-cooc --tsv {WIKI}")
    for counts in (large, rows):
        ours = bench.run(f"cat {counts} | sem-cooc --memory 600M -j 64 > /dev/null")
        size = f"{_size(bench, counts):,.0f} MB read"
        bench.report(f"{counts} piped in, --memory 600M", ours, size, "660 MB")


def foreign_counts(bench: Bench) -> None:
    """The counts of en/wiki.txt, as other programs save them."""
    ours = bench.made("wiki.npz", f"sem-cooc {WIKI}")
    start = "import sys, numpy, scipy.sparse as sparse; out = sys.stdout.buffer"
    matrix = f"sparse.load_npz('{ours}').astype(float)"
    saving = {f"{form}.npz": f"sparse.save_npz(out, {matrix}.to{form}())" for form in SCIPY_LAYOUTS}
    saving["compressed.npz"] = f"numpy.savez_compressed(out, **numpy.load('{ours}'))"
    files = [bench.made(name, f'python -c "{start}; {save}"') for name, save in saving.items()]
    for counts in [*files, bench.made("wiki.mtx", f"sem-convert --to mtx {ours}")]:
        free = bench.run(f"sem-cooc {counts} | cksum")
        for way, line in (("from a file", f"< {counts}"), ("piped in", f"cat {counts} |")):
            capped = bench.run(f"{line} sem-cooc --memory 600M -j 64 | cksum")
            same = "the same" if free.out == capped.out else "DIFFERENT"
            quality = f"{same} bytes; {free.peak_mb:,.0f} MB with no cap"
            bench.report(f"{counts} {way}, --memory 600M", capped, quality, "660 MB")


def per_token(bench: Bench) -> None:
    space = bench.made("wiki-space.npz", f"sem-cooc {WIKI} | sem-embed --npz")
    for command in ("sem-tokenize", "sem-cooc", "sem-phrases", f"sem-traj -s {space}"):
        small, large = (
            bench.time(f"{command} {text} > /dev/null") for text in (WIKI, _large(bench))
        )
        quality = f"{large.seconds / COPIES / small.seconds:.2f} of the time a token on 16 million"
        bench.report(command.split()[0], large, quality, "1.3")


def one_line(bench: Bench) -> None:
    space = bench.made("wiki-space.npz", f"sem-cooc {WIKI} | sem-embed --npz")
    model = "c50.npz"
    bench.run(f'sem-classify "$DATA/en/c50/train" --folds 0 --save {model}')
    for command in (
        "sem-tokenize",
        f"sem-traj -s {space}",
        f"sem-embed -s {space}",
        f"sem-classify --model {model}",
    ):
        small, large = (
            bench.run(f"tr '\\n' ' ' < {text} | {command} > /dev/null")
            for text in (WIKI, _large(bench))
        )
        quality = f"{small.peak_mb:.0f} MB on 16 million"
        bench.report(f"{command.split()[0]}, all on one line", large, quality, "constant memory")


def embedding(bench: Bench) -> None:
    counts = bench.made("large.npz", f"sem-cooc -w 5 {_large(bench)}")
    ours = bench.run(f"sem-embed -d 100 {counts} > large-space.npz")
    quality = f"{ours.peak_mb / _size(bench, counts):.2f} of the count file"
    bench.report("sem-embed -d 100", ours, quality, "2.0, plus the solver's blocks")
