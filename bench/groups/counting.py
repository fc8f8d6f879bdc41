"""sem-cooc against GloVe, and sem-phrases against gensim. Peers get the text tokenised."""

from bench.harness import Bench, Run

WIKI, NEWS = '"$DATA/en/wiki.txt"', '"$DATA/tr/news.txt"'
ROUNDS = 5


def glove(bench: Bench, tokens: str, gigabytes: float, with_vocabulary: bool = True) -> Run | None:
    vocabulary = f"vocab_count -min-count 5 -verbose 0 < {tokens} > glove.vocab"
    options = f"-window-size 5 -distance-weighting 0 -verbose 0 -memory {gigabytes}"
    pairs = f"cooccur -vocab-file glove.vocab {options} < {tokens} > glove.bin"
    if with_vocabulary:
        return bench.peer(f"{vocabulary}; {pairs}", "vocab_count", "cooccur")
    return bench.peer(vocabulary, "vocab_count") and bench.peer(pairs, "cooccur")


def glove_cells(bench: Bench, run: Run | None) -> str:
    return f"{(bench.scratch / 'glove.bin').stat().st_size // 16:,} cells" if run else ""


def about(bench: Bench, name: str) -> dict[str, int]:
    rows = bench.run(f"sem-convert --info {name}").records
    return {row["property"]: int(row["value"]) for row in rows if row["value"].isdecimal()}


def windows(bench: Bench) -> None:
    """In several rounds, since GloVe's time swings with that of the disk."""
    for _ in range(ROUNDS):
        ours = bench.time(f"sem-cooc -w 5 --min-count 5 {WIKI} > counts.npz")
        peer = glove(bench, bench.made("wiki.plain", f"sem-tokenize --plain {WIKI}"), 4)
        quality = f"{about(bench, 'counts.npz')['cells']:,} cells"
        peers = {"GloVe": (peer, glove_cells(bench, peer))}
        bench.report("window counts of en/wiki.txt", ours, quality, "9x, in less memory", peers)


def frames(bench: Bench) -> None:
    ours = bench.time(f"sem-cooc --context frame {NEWS} > frames.npz")
    bench.report("frame counts of tr/news.txt", ours, target="15 s, 2 GB")


def phrases(bench: Bench) -> None:
    terms = set(
        (bench.data / "en/gold/wordnet_multiwords.txt").read_text("utf-8").lower().splitlines()
    )

    def share(command: str) -> str:
        best = [row["phrase"] for row in bench.run(command).records[:1000]]
        return f"{sum(phrase in terms for phrase in best) / 1000:.3f} of the top 1,000 in WordNet"

    tokens = bench.made("wiki.plain", f"sem-tokenize --plain {WIKI}")
    script = f'python "$PEERS/gensim_phrases.py" {tokens}'
    ours = bench.time(f"sem-phrases --min-count 5 {WIKI} > phrases.tsv")
    peer = bench.peer(f"{script} 5 > phrases.tsv", "gensim")
    peers = {"gensim, pairs only": (peer, share(f"{script} 20") if peer else "")}
    quality = share(f"sem-phrases --min-count 20 {WIKI}")
    bench.report(
        "phrases of en/wiki.txt; quality at --min-count 20", ours, quality, "14x; 0.30", peers
    )
