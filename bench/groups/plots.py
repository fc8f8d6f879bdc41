"""sem-plot against scikit-learn and scipy."""

import numpy as np

from bench.harness import Bench, Run
from semtools.clustering.clusters import matching_accuracy


def maps(bench: Bench) -> None:
    from sklearn.manifold import trustworthiness
    from sklearn.preprocessing import normalize

    space = bench.made("wiki-space.npz", "sem-cooc $DATA/en/wiki.txt | sem-embed -d 100")
    with np.load(bench.scratch / space) as arrays:
        vectors = normalize(arrays["values"])

    def score(run: Run) -> str:
        plane = np.array([[record["x"], record["y"]] for record in run.records], float)
        return (
            f"trustworthiness {trustworthiness(vectors[: len(plane)], plane, n_neighbors=10):.3f}"
        )

    for rows in (200, 1000, 3000):
        ours = bench.time(f"sem-plot {space} --max-words {rows} --tsv")
        peer = bench.time(f"python $PEERS/sklearn_tsne.py {space} {rows}")
        peers = {"scikit-learn": (peer, score(peer))}
        bench.report(f"t-SNE, {rows:,} x 100", ours, score(ours), "3x, as good", peers)


def style_tree(bench: Bench) -> None:
    table = "sem-freq --table $DATA/en/novels"
    found = bench.run(f"{table} | sem-cluster --method hierarchical")
    for form, option, file in (("characters", "", ""), ("PNG", "-o tree.png", "peer.png")):
        ours = bench.time(f"{table} | sem-plot --kind dendrogram {option}")
        peer = bench.time(f"python $PEERS/sklearn_style_tree.py $DATA/en/novels 2000 {file}")
        peers = {"CountVectorizer and scipy": (peer, _with_their_author(peer))}
        job = f"the tree of en/novels, as {form}"
        bench.report(job, ours, _with_their_author(found), "5x, 400 MB, 90%", peers)


def _with_their_author(run: Run) -> str:
    authors = [record["id"].rpartition("/")[2].partition("_")[0] for record in run.records]
    clusters = np.array([int(record["cluster"]) for record in run.records])
    return f"{matching_accuracy(clusters, authors):.1%} in their author's cluster"
