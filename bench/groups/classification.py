"""sem-classify: the lecture's news experiment, and its defaults against scikit-learn."""

from bench.harness import Bench, Run

HABER = '"$DATA/tr/1150haber"'
NEWS_SPLIT = f"{HABER}/train --test {HABER}/test --encoding cp1254"
COLUMNS = '"$DATA/tr/630koseyazisi.tsv"'
C50 = '"$DATA/en/c50"'
BOTH = "word + character tf-idf, LinearSVC"


def _accuracy(run: Run | None) -> str:
    return run.records[0]["accuracy"] if run else ""


def _compare(bench: Bench, job: str, options: str, target: str, name: str, arguments: str) -> None:
    ours = bench.time(f"sem-classify {options}")
    peer = bench.peer(f'python "$PEERS/sklearn_classify.py" {arguments}', "sklearn")
    bench.report(job, ours, _accuracy(ours), target, {name: (peer, _accuracy(peer))})


def lecture_news(bench: Bench) -> None:
    counting = 'sem-cooc --stem lemma --context document --max-words 4500 "$DATA/tr/news.txt"'
    counts = bench.made("news-lemmas.npz", counting)
    for size, target in ((100, "93.25"), (10, "89.0")):
        space = bench.made(
            f"news-mds{size}.npz", f"sem-embed --npz --method mds -d {size} {counts}"
        )
        ours = bench.time(f"sem-classify {NEWS_SPLIT} -s {space} --classifier linear")
        bench.report(f"1150haber the lecture's way, {size}-d", ours, _accuracy(ours), target)


def news(bench: Bench) -> None:
    stemming = "sem-tokenize --stem lemma --encoding cp1254"
    parts = [bench.made(f"haber-{p}.tsv", f"{stemming} {HABER}/{p}") for p in ("train", "test")]
    peer = "tf-idf of ready lemmas, LinearSVC"
    _compare(bench, "1150haber", NEWS_SPLIT, "97", peer, f"words utf-8 {' '.join(parts)}")


def columnists(bench: Bench) -> None:
    _compare(bench, "630koseyazisi, 10 folds", COLUMNS, "97.5, 4x", BOTH, f"both utf-8 {COLUMNS}")


def reporters(bench: Bench) -> None:
    options, arguments = f"{C50}/train --test {C50}/test", f"both utf-8 {C50}/train {C50}/test"
    _compare(bench, "C50", options, "74.5, 4x", BOTH, arguments)


def small(bench: Bench) -> None:
    """The first 40 words of each of two columnists' first 15 texts."""
    lines = (bench.data / "tr" / "630koseyazisi.tsv").read_text("utf-8").split("\n")
    rows = [line.replace('"', "").split("\t") for line in lines[1:16] + lines[36:51]]
    cut = [f"{name}\t{label}\t{' '.join(text.split()[:40])}" for name, label, text in rows]
    (bench.scratch / "openings.tsv").write_text("\n".join([lines[0], *cut, ""]), "utf-8")
    _compare(bench, "10 KB, 10 folds", "openings.tsv", "4x", BOTH, "both utf-8 openings.tsv")
