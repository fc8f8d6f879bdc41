"""sem-cluster against scikit-learn. Both clusterings are scored by the same code here."""

import numpy as np

from bench.harness import Bench, Run

JOBS = (
    ("kmeans", 10, 500),
    ("kmeans", 100, 70_000),
    ("em", 10, 500),
    ("em", 100, 70_000),
    ("hierarchical", 10, 500),
    ("hierarchical", 100, 10_000),
)


def clusters(bench: Bench) -> None:
    space = bench.made("wiki-space.npz", "sem-cooc $DATA/en/wiki.txt | sem-embed -d 100")
    with np.load(bench.scratch / space) as arrays:
        vectors = arrays["values"].astype(np.float64)
    vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    for method, count, rows in JOBS:
        ours = bench.time(f"sem-cluster {space} --method {method} -k {count} --max-words {rows}")
        peer = bench.peer(
            f"python $PEERS/sklearn_cluster.py {space} {method} {count} {rows}", "sklearn"
        )
        points, score = vectors[:rows], _likelihood if method == "em" else _inertia
        bench.report(
            f"{method}, {len(points):,} x 100, k = {count}",
            ours,
            score(_groups(points, ours)),
            "4x, as good",
            {"scikit-learn": (peer, score(_groups(points, peer)) if peer else "")},
        )


def _groups(points: np.ndarray, run: Run) -> list[np.ndarray]:
    found = np.array([int(record["cluster"]) for record in run.records])
    return [points[found == cluster] for cluster in np.unique(found)]


def _inertia(groups: list[np.ndarray]) -> str:
    return f"inertia {sum(len(group) * group.var(axis=0).sum() for group in groups):.1f}"


def _likelihood(groups: list[np.ndarray]) -> str:
    """A row's mean log density under the diagonal Gaussian and the weight of its own cluster."""
    sizes = np.array([len(group) for group in groups])
    logs = np.array([np.log(2 * np.pi * np.e * (g.var(axis=0) + 1e-6)).sum() for g in groups])
    shares = sizes / sizes.sum()
    return f"log likelihood {shares @ (np.log(shares) - logs / 2):.2f}"
