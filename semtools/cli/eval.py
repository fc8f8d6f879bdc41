"""Score a space against gold files of similarities, analogies or word classes.

A file's columns tell what it tests. Its words are normalised as the corpus was, and an item
with a word that has no vector is left out, so compare scores only at like coverage. Analogies
use the 30,000 most frequent words unless --max-words says otherwise, and are never inferred.
With Turkish lemmas, a derived word with no vector stands in by its base, with a note.

Tasks:
  similarity  word1 word2 score rows: Spearman's correlation with the cosines
  analogy     a b c d rows: the share in which d is the nearest word to b - a + c
  classes     word class rows: the purity of k-means clusters, a mean of ten runs

Columns:
  set      the file's name
  task     as above; in a file with several scores, the name of each one's column
  score    1 is best; empty if too little is covered
  covered  the items scored
  total    the items in the file

Examples:
  sem-eval -s space.npz gold.tsv words.tsv
  sem-cooc corpus.txt | sem-embed -d 10 | sem-eval --infer gold.tsv
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.evaluate import evaluate
from semtools.cli.options import Argument
from semtools.cli.output import Output

FUNCTION = evaluate
OPTIONS = {
    "inputs": Argument("Gold files; standard input for none or -.", "[GOLD]..."),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    output.write(streamed(evaluate, keywords))
