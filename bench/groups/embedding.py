"""sem-embed against gensim, fastText and scikit-learn. sem-eval scores everyone's word vectors."""

import json
from dataclasses import replace

import numpy as np

from bench.harness import Bench


def english(bench: Bench) -> None:
    def quality(space: str) -> str:
        gold = "$DATA/en/gold/{EN-*,questions-words.txt,ap.csv}"
        *rated, analogies, classes = (
            float(record["score"]) for record in bench.run(f"sem-eval -s {space} {gold}").records
        )
        return f"similarity {np.mean(rated):.3f}, analogies {analogies:.3f}, classes {classes:.3f}"

    ours = bench.time("sem-cooc $DATA/en/wiki.txt | sem-embed -d 100 > en-default.npz")
    tokens = bench.made("wiki.plain", "sem-tokenize --plain $DATA/en/wiki.txt")
    trainers = {
        "gensim CBOW": (f"python $PEERS/gensim_cbow.py {tokens}", "gensim"),
        "fastText skip-gram": (f"fasttext skipgram -thread 2 -input {tokens} -output", "fasttext"),
    }
    peers = {}
    for name, (command, needs) in trainers.items():
        run = bench.peer(f"{command} peer", needs)
        peers[name] = run, quality("peer.vec" if needs == "fasttext" else "peer") if run else ""
    target = "18x CBOW; similarity 0.555, analogies 0.46"
    bench.report("raw en/wiki.txt to 100-d vectors", ours, quality("en-default.npz"), target, peers)
    plain = bench.time("sem-cooc $DATA/en/wiki.txt | sem-embed --method ppmi > en-ppmi.npz")
    bench.report("the same, --method ppmi", plain, quality("en-ppmi.npz"))


def turkish(bench: Bench) -> None:
    ours = bench.time("sem-cooc --stem lemma $DATA/tr/news.txt | sem-embed > tr-default.npz")
    scores = [
        bench.run(f"sem-eval -s tr-default.npz {option} $DATA/tr/gold/anlamver.csv").records[1]
        for option in ("", "--infer")
    ]
    known, inferred = (f"{float(row['score']):.3f} on {row['covered']}" for row in scores)
    bench.report(
        "raw tr/news.txt to 100-d vectors of lemmas",
        ours,
        f"relatedness {known} pairs; with --infer {inferred}",
        "0.60 on 390; 0.55 on 500",
    )


def mds(bench: Bench) -> None:
    counting = "sem-cooc --context document --max-words 4500 $DATA/tr/news.txt"
    counts = bench.made("news-4500.npz", counting)
    ours = bench.time(f"sem-embed --method mds {counts} > mds.npz")
    quality, peer = "", bench.peer(f"python $PEERS/sklearn_mds.py {counts}", "sklearn")
    if peer:
        seconds, *exact = map(float, peer.out.split())
        peer = replace(peer, seconds=seconds)
        quality = _worst_error(_setting(bench, "mds.npz", "eigenvalues"), np.array(exact))
    bench.report(
        "MDS, 4,500 words by document counts, 100-d",
        ours,
        quality,
        "5x; eigenvalues within 1%",
        {"scikit-learn, the fit alone": (peer, "exact")},
    )
    counts = bench.made("news-50000.npz", "sem-cooc --max-words 50000 $DATA/tr/news.txt")
    large = bench.time(f"sem-embed --method mds {counts} > mds.npz")
    bench.report("MDS, 50,000 words by window counts, 100-d", large, target="60 s, 2 GB")


def lsi(bench: Bench) -> None:
    ours = bench.time("sem-cooc --columns documents $DATA/tr/news.txt | sem-embed > lsi.npz")
    tokens = bench.made("news.plain", "sem-tokenize --plain $DATA/tr/news.txt")
    words = "\n".join(_member(bench, "lsi.npz", "rows"))
    (bench.scratch / "lsi-words.txt").write_text(words, "utf-8")
    command = f"python $PEERS/sklearn_lsi.py {tokens} lsi-words.txt"
    exact = np.array(bench.run(f"{command} arpack").out.split(), float)
    peer = bench.time(f"{command} randomized")
    bench.report(
        "LSI, raw tr/news.txt to 100-d",
        ours,
        _worst_error(_setting(bench, "lsi.npz", "singular-values"), exact),
        "3x; singular values as accurate",
        {"scikit-learn": (peer, _worst_error(np.array(peer.out.split(), float), exact))},
    )


def _member(bench: Bench, space: str, name: str):
    with np.load(bench.scratch / space) as arrays:
        return json.loads(arrays[name].tobytes())


def _setting(bench: Bench, space: str, name: str) -> np.ndarray:
    return np.array(_member(bench, space, "semtools")["settings"][name].split(), float)


def _worst_error(found: np.ndarray, exact: np.ndarray) -> str:
    return f"values within {np.abs(found / exact - 1).max():.3%}"
