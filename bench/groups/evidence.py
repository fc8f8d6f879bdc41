"""Concordances, frequency lists and keywords."""

from bench.harness import Bench


def concordance(bench: Bench) -> None:
    command = "sem-kwic city $DATA/en/wiki.txt"
    ours = bench.time(command)
    peer = bench.peer("python $PEERS/nltk_concordance.py city $DATA/en/wiki.txt", "nltk")
    lines = [
        f"{len(run.out.splitlines()) - (run is ours):,} lines" if run else ""
        for run in (ours, peer)
    ]
    bench.report("concordance", ours, lines[0], "15x", {"NLTK": (peer, lines[1])})
    bench.report("concordance, first line", bench.time(f"{command} -k 1"), target="0.4 s")


def keywords(bench: Bench) -> None:
    path, script = "$DATA/en/20ng/train.tsv", "python $PEERS/sklearn_keywords.py"
    ours = bench.time(f"sem-freq --keywords {path}")
    peer = bench.peer(f"{script} {path}", "sklearn")
    # The two tokenise differently, so the scores are compared on our tokens.
    tokens = bench.made("20ng.tokens.tsv", f"sem-tokenize {path} | sed 's/ *<[.,]>//g'")
    theirs = bench.run(f"{script} {tokens} '[^ ]+'").records
    scores = {(row["label"], row["word"]): float(row["score"]) for row in theirs}
    shared = [row for row in ours.records if (row["label"], row["word"]) in scores]
    gap = max(abs(float(row["score"]) - scores[row["label"], row["word"]]) for row in shared)
    quality = f"{len(shared):,} of {len(scores):,} words the same, G² within {gap:.0e}"
    bench.report("keywords", ours, quality, "5x", {"scikit-learn": (peer, "")})


def frequencies(bench: Bench) -> None:
    for options in ("", "--forms --stem lemma", "--table --unit file", "--memory 300M"):
        run = bench.time(f"sem-freq {options} $DATA/tr/news.txt > /dev/null")
        bench.report(f"sem-freq {options}".strip(), run)
