"""Looking a word up, and reading and writing text formats."""

from bench.groups.counting import NEWS, WIKI, about
from bench.harness import Bench

GENSIM = 'python "$PEERS/gensim_vectors.py"'


def _spaces(bench: Bench) -> None:
    if not (bench.scratch / "70k.vec").exists():
        bench.run(f"sem-cooc --max-words 70000 {WIKI} | sem-embed > 70k.npz")
        bench.run("sem-convert 70k.npz -o 70k.vec")
        bench.peer(f"[ -e 70k.kv ] || {GENSIM} import 70k.vec 70k.kv", "gensim")


def lookup(bench: Bench) -> None:
    _spaces(bench)
    ours = bench.time("sem-sim -s 70k.npz --rare city")
    peer = bench.peer(f"{GENSIM} neighbours 70k.kv city", "gensim")
    quality = ""
    if peer:
        pairs = zip(ours.records, peer.records, strict=True)
        quality = f"{sum(a['word'] == b['word'] for a, b in pairs)} of 10 neighbours the same"
    bench.report("one look-up in 70,000 x 100", ours, quality, "4x", {"gensim, mapped": (peer, "")})


def vectors(bench: Bench) -> None:
    _spaces(bench)
    ours = bench.time("sem-convert 70k.vec -o loaded.npz")
    peer = bench.peer(f"{GENSIM} import 70k.vec", "gensim")
    bench.report("loading 70,000 x 100 text vectors", ours, "", "3x", {"gensim": (peer, "")})
    ours = bench.time("sem-convert 70k.npz -o written.vec")
    peer = bench.peer(f"{GENSIM} export 70k.kv written.vec", "gensim")
    bench.report("writing 70,000 x 100 text vectors", ours, "", "3x", {"gensim": (peer, "")})


def counts(bench: Bench) -> None:
    cells = about(bench, bench.made("news.npz", f"sem-cooc {NEWS}"))["cells"]
    for job, command in (("to", "news.npz -o news.tsv"), ("from", "news.tsv -o back.npz")):
        ours = bench.time(f"sem-convert {command}")
        rate = f"{cells / ours.seconds / 1e6:.1f} million cells a second"
        bench.report(f"counts of tr/news.txt {job} TSV", ours, rate, "3 million")
