"""sem-classify --open: macro-F1 over the known authors, when some texts are by none of them."""

from statistics import mean

from bench.harness import Bench, Run

# The method was chosen on the first six.
PAN19 = {"chosen on": "01 03 07 11 13 17", "held out": "02 06 08 12 16 18"}


def _known_f1(run: Run, known: set[str]) -> float:
    return mean(float(row["f1"]) for row in run.records if row["label"] in known)


def _compare(
    bench: Bench, job: str, problems: list[tuple[str, set[str]]], target: str = ""
) -> None:
    """Each problem is the arguments of sem-classify, and the training authors."""
    scores = {}
    for option in ("", "--open"):
        runs = [bench.run(f"sem-classify {each} --report classes {option}") for each, _ in problems]
        scores[option] = mean(map(_known_f1, runs, (known for _, known in problems)))
    rejected = mean(float(r["recall"]) for run in runs for r in run.records if r["label"] == "?")
    quality = (
        f"{scores['--open']:.1f} (without {scores['']:.1f}; rejects {rejected:.0f}% of strangers)"
    )
    bench.report(f"--open, {job}", runs[0], quality, target)


def pan19(bench: Bench) -> None:
    known = {f"candidate{number:05}" for number in range(1, 10)}
    for name, numbers in PAN19.items():
        folders = [f'"$DATA/pan19/p{number}"' for number in numbers.split()]
        problems = [(f"{each}/train.tsv --test {each}/test.tsv", known) for each in folders]
        _compare(bench, f"PAN 2019, six problems {name}", problems, "71")


def columnists(bench: Bench) -> None:
    """Nine authors that played no part in the method. 15 texts each are trained on, 20 tested."""
    header, *lines = (bench.data / "tr/630koseyazisi.tsv").read_text("utf-8").split("\n")
    texts: dict[str, list[str]] = {}
    for line in filter(None, lines):
        texts.setdefault(line.split("\t")[1], []).append(line)
    authors = sorted(texts)[1::2]
    for size, strangers in ((6, 3), (3, 2), (2, 1)):
        problems = []
        for start in (0, 3, 6):
            chosen = (authors * 2)[start : start + size + strangers]
            for part, some, span in (
                ("train", chosen[:size], slice(15)),
                ("test", chosen, slice(15, None)),
            ):
                rows = [header, *(line for author in some for line in texts[author][span]), ""]
                (bench.scratch / f"{part}{start}.tsv").write_text("\n".join(rows), "utf-8")
            problems.append((f"train{start}.tsv --test test{start}.tsv", set(chosen[:size])))
        _compare(bench, f"{size} columnists and {strangers} more", problems)


def novels(bench: Bench) -> None:
    """Two novels by each of 11 authors, then a third by each of all 17."""
    books = sorted((bench.data / "en/novels").iterdir())
    known = sorted({book.name.partition("_")[0] for book in books})[:11]
    for folder, some in (("known", books[0:33:3] + books[1:33:3]), ("questioned", books[2::3])):
        (bench.scratch / folder).mkdir(exist_ok=True)
        for book in some:
            (bench.scratch / folder / book.name).write_bytes(book.read_bytes())
    bench.run("sem-classify known --folds 0 --save closed.npz")
    trained = bench.run("sem-classify known --open --folds 0 --save open.npz")
    for job, option in (("whole", ""), ("in 5,000-word excerpts", "--sample 5000")):
        command = f"sem-classify --test questioned --report classes {option} --model"
        closed, opened = (bench.run(f"{command} {name}.npz") for name in ("closed", "open"))
        [rejected] = (float(row["recall"]) for row in opened.records if row["label"] == "?")
        without = (
            f"without {_known_f1(closed, set(known)):.1f}; rejects {rejected:.0f}% of strangers"
        )
        quality = f"{_known_f1(opened, set(known)):.1f} ({without})"
        bench.report(f"--open, 11 novelists and 6 more, {job}", trained, quality)
