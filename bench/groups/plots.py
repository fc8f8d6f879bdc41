"""sem-plot against scikit-learn and scipy."""

import re
from pathlib import Path

import numpy as np

from bench.harness import Bench, Run
from semtools.clustering.clusters import matching_accuracy

# Words taken from each novel of a spliced text, and how far into the novel they start.
_PART, _SKIPPED = 12_000, 5000
# Words are counted here between spaces, and a little differently by the commands.
_NEAR_THE_SEAM = 500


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


def rolling(bench: Bench) -> None:
    """Each author's second novel is held out, and spliced with the next author's."""
    novels = sorted((bench.data / "en/novels").iterdir())
    held_out = novels[1::3]
    pairs = list(zip(held_out[::2], held_out[1::2], strict=False))
    for candidates in (2, len(held_out)):
        hits, runs = [], []
        for pair in pairs:
            authors = [novel.name.partition("_")[0] for novel in pair]
            folder = bench.scratch / ("-".join(authors) if candidates == 2 else "everyone")
            if not folder.exists():
                folder.mkdir()
                for novel in set(novels) - set(held_out):
                    if candidates > 2 or novel.name.partition("_")[0] in authors:
                        (folder / novel.name).symlink_to(novel)
                bench.run(f"sem-classify {folder.name} --sample 2000 --save {folder.name}.npz")
            (bench.scratch / "book.txt").write_text("\n\n".join(map(_part_of, pair)))
            model = f"--model {folder.name}.npz"
            runs.append(bench.run(f"sem-classify {model} --sample 2000 --step 500 book.txt"))
            for sample in runs[-1].records:
                is_second = int(sample["start"]) >= _PART + _NEAR_THE_SEAM
                if is_second or int(sample["end"]) <= _PART - _NEAR_THE_SEAM:
                    hits.append(sample["predicted"] == authors[is_second])
        quality = f"{np.mean(hits):.1%} of {len(hits)} samples away from the seam"
        bench.report(f"rolling attribution, {candidates} candidates", runs[-1], quality, "95%")


def _part_of(novel: Path) -> str:
    text = novel.read_text()
    starts = [word.start() for word in re.finditer(r"\S+", text)]
    return text[starts[_SKIPPED] : starts[_SKIPPED + _PART]]
