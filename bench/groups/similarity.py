"""sem-sim: thesauri, look-ups in counts, and two spaces compared."""

import random
import re
from collections import defaultdict
from statistics import mean, median

from bench.harness import Bench


def _lists(bench: Bench, name: str) -> dict[str, list[list[str]]]:
    lists = defaultdict(list)
    for line in (bench.scratch / name).read_text().splitlines()[1:]:
        query, *rest = line.split("\t")
        lists[query].append(rest)
    return lists


def thesaurus(bench: Bench) -> None:
    english = bench.made("wiki-counts.npz", "sem-cooc $DATA/en/wiki.txt")
    space = bench.made("wiki-space.npz", f"sem-embed --npz {english}")
    plain = bench.time(f"sem-sim -s {space} -k 10 --rare > plain.tsv")
    peer = bench.peer(f"python $PEERS/faiss_thesaurus.py {space} > faiss.tsv", "faiss")
    quality = ""
    if peer:
        ours, theirs = (
            {(query, row[0]) for query, rows in _lists(bench, name).items() for row in rows}
            for name in ("plain.tsv", "faiss.tsv")
        )
        quality = f"{len(ours & theirs) / len(theirs):.3%} of the neighbours the same"
    job = "a thesaurus of en/wiki.txt's 100-d vectors"
    bench.report(f"{job}, --rare", plain, quality, "2x", {"faiss IndexFlatIP": (peer, "")})
    weighed = bench.time(f"sem-sim -s {space} -k 10 > weighed.tsv")
    quality = f"{_in_wordnet(bench, 'weighed.tsv')}; with --rare {_in_wordnet(bench, 'plain.tsv')}"
    bench.report(job, weighed, quality, "12.5% and at most 3% rare; then no worse than --rare")


def _in_wordnet(bench: Bench, name: str) -> str:
    lines = (bench.data / "en/gold/wordnet_related.tsv").read_text().splitlines()
    related = {word: set(others) for word, *others in map(str.split, lines)}
    ranked, figures = list(_lists(bench, name).items()), []
    for first, last in ((200, 5000), (5000, 20_000)):
        found = [(q, row) for q, rows in ranked[first:last] if q in related for row in rows]
        listed = mean(word in related[query] for query, (word, _, _) in found)
        rare = mean(int(frequency) < 20 for _, (_, _, frequency) in found)
        figures.append(f"ranks {first}-{last}: {listed:.1%} in WordNet, {rare:.1%} rare")
    return ", ".join(figures)


def counts(bench: Bench) -> None:
    english = bench.made("wiki-counts.npz", "sem-cooc $DATA/en/wiki.txt")
    for measure, target in (("cosine", "0.6 s"), ("logdice", ""), ("llr", "")):
        run = bench.time(f"sem-sim -s {english} --measure {measure} city")
        bench.report(f"one look-up in the counts of en/wiki.txt, {measure}", run, target=target)
    turkish = bench.made("news-counts.npz", "sem-cooc $DATA/tr/news.txt")
    run = bench.time(f"sem-sim -s {turkish} -k 10 > thesaurus.tsv")
    bench.report("a thesaurus from the counts of tr/news.txt", run, target="20 s")


def change(bench: Bench) -> None:
    lines = (bench.data / "en/wiki.txt").read_text().splitlines(keepends=True)
    first, second = "".join(lines[: len(lines) // 2]), "".join(lines[len(lines) // 2 :])
    (bench.scratch / "first.txt").write_text(first)
    space = bench.made("first.npz", "sem-cooc first.txt | sem-embed --npz")
    words = bench.run(f"sem-convert --tsv {space} | cut -f 1").out.splitlines()[1:]
    chosen = random.Random(0).sample([word for word in words[1000:5000] if word.isalpha()], 40)
    partner = dict(zip(chosen, chosen[20:] + chosen[:20], strict=True))
    pattern = re.compile(rf"\b(?:{'|'.join(chosen)})\b", re.IGNORECASE | re.ASCII)
    swapped = pattern.sub(lambda found: partner[found[0].lower()], second)
    for name, text, target in (("swapped", swapped, "36"), ("unswapped", second, "not the rarest")):
        (bench.scratch / f"{name}.txt").write_text(text)
        other = bench.made(f"{name}.npz", f"sem-cooc {name}.txt | sem-embed --npz")
        run = bench.time(f"sem-sim -s {space} --against {other} -k 50")
        changed = [row["word"] for row in run.records]
        quality = (
            f"{len(partner.keys() & changed)} of the 40 words in the top 50, "
            f"whose median rank is {median(map(words.index, changed)):,.0f} of {len(words):,}"
        )
        bench.report(f"halves of en/wiki.txt compared, 40 words {name}", run, quality, target)
