"""Look up how alike words are, in a space or in counts.

One word gives its neighbours, and several give every pair (with -k, the neighbours of each).
With no words, -k gives a thesaurus, and without -k the whole table goes on to sem-embed. Words
are normalised as the corpus was. An unknown word is reported with near spellings after the
others are answered, and the exit status is 1.

By the cosine, a rare word must be nearer than a common one to be offered as a neighbour.
--docs goes mostly by the query's own words, and partly by meaning; with --measure cosine, by
meaning alone.

Measures:
  cosine   of two vectors; on counts, of two PPMI rows
  count    the count itself; ppmi is its positive pointwise mutual information
  logdice  collocates, on counts; llr (Dunning's G²) and t favour more frequent ones
  google   from the numbers of documents; needs sem-cooc --context document
  second   the counts of one word's closest contexts with the other word
  order    a power of the counts
  overlap  the words that two neighbour lists share
  delta    Burrows's distance between the texts of sem-freq --table; also cosine-delta
  edit     by spelling; path and wup, by a concept tree

Columns:
  query, word   a word as you typed it and one of its neighbours; with --docs, query and id
  word1, word2  a pair; with --explain, then a context that they share
  score         higher is more alike, but Delta is a distance; with --explain, the context's part
  inferred      with --infer, whether the row rests on an inferred vector
  count         for logdice, llr and t, how often the two occur together
  frequency     how often the neighbour occurs, if the table knows
  snippet       with --docs, the document's passage that is nearest to the query

Columns with --against:
  word              a word that both spaces hold
  score             its change: 0 is usual for its frequency, in these two spaces
  neighbours        its nearest words in the space
  other_neighbours  the same in the other space

Examples:
  sem-sim -s space.npz KEDİLER -k 10
  sem-sim kedi köpek elma < space.npz
  sem-sim -s space.npz --analogy erkek kral kadın
  sem-sim -s space.npz -k 10 > thesaurus.tsv
  sem-sim -s space.npz --docs news/ "faiz kararı"
  sem-sim -s counts.npz --measure logdice kedi
  sem-sim -s counts.npz --explain kedi köpek
  sem-cooc --context document news/ | sem-sim --measure google | sem-embed -d 2
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.keywords import refuse_unless
from semtools.api.sim import sim
from semtools.cli.options import Argument, Option
from semtools.cli.output import TableOutput

FUNCTION = sim
OPTIONS = {
    "space": Option("A space or counts; else what is piped in, else $SEM_SPACE.", "FILE", "-s"),
    "query": Argument("Words to look up.", "[WORD]..."),
    "top": Option("Answers for each; 10 if unset.", short="-k"),
    "words": Option("The neighbours of each listed word.", "FILE"),
    "pairs": Option("Score each listed pair.", "FILE"),
    "analogy": Option("For three words A B C: A is to B as C is to what?"),
    "explain": Option("On counts: the contexts that make each pair's cosine."),
    "expand": Option("The query's words, each with 3 (or -k) close neighbours.", "QUERY"),
    "docs": Option(
        "Search these documents for each quoted query. Repeatable.", "INPUT", is_repeatable=True
    ),
    "against": Option("Another space: list the words whose use differs most.", "FILE"),
    "rare": Option("Choose neighbours by the cosine alone, however rare they are."),
    "stopwords": Option("Hide these words from the answers; auto for our list.", "FILE"),
    "measure": Option("cosine if unset; for texts' frequencies, cosine-delta."),
    "contexts": Option("Neighbours used: 10 for second, 50 for overlap."),
    "combine": Option("For second; sum if unset."),
    "order": Option("For order: the power; 2 if unset."),
    "alpha": Option("For order: mix as A·Fⁿ + (1-A)·F.", "A"),
    "normalize": Option("For order: scale each term to a maximum of 1 first."),
    "bonus": Option("For overlap: for being on the other's list; 1 if unset.", "B"),
    "tree": Option("For path and wup: rows of child, parent.", "FILE"),
}


def main(keywords: dict[str, Any], output: TableOutput) -> None:
    is_question = any(
        keywords[name] for name in ("query", "words", "pairs", "expand", "top", "against")
    )
    refuse_unless(not is_question, "to the whole table", npz=output.destination.to == "npz")
    output.write(streamed(sim, keywords))
