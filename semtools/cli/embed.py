"""Make word vectors from counts or similarities, or document vectors in a space.

The table decides the method unless you name one. A table with fewer dimensions than -d gives
as many as it has. With --space, each document becomes the mean of its words' vectors, and
one with no known word gets zeros.

Methods:
  subword  ppmi, with help from words that begin or end alike; for counts of 3,000 words or more
  ppmi     truncated SVD of positive pointwise mutual information; for other word by word counts
  mds      classical multidimensional scaling; for similarities, distances and typed-in counts
  lsi      truncated SVD of tf-idf; for word by document counts

Distances for mds, from a score C:
  inverse     1/C; the default for counts
  euclid      the square root of Cii + Cjj - 2Cij; the default for cosines
  complement  the highest score minus C; the default for other scores
  exp         2 to the power 1 - C
  given       C is a distance already

Columns:
  word     a word, the most frequent first; with --space, the document's id, or the sample's
  label    its label, if there are any; likewise group
  idf      for lsi, the word's weight when documents fold in
  dim1...  its coordinates

Examples:
  cat corpus.txt | sem-cooc -w 5 | sem-embed -d 10
  sem-embed counts.npz --method mds --labels words.tsv -d 2
  sem-cooc --columns documents news/ | sem-embed -d 20 -o lsi.npz
  sem-embed --space space.npz --pool tfidf news/
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.embed import embed
from semtools.cli.options import Argument, Option
from semtools.cli.output import TableOutput

FUNCTION = embed
OPTIONS = {
    "inputs": Argument(
        "A table, or with --space documents; standard input for none or -.", "[INPUT]..."
    ),
    "dimensions": Option("At most; 100 if unset.", short="-d"),
    "method": Option("Chosen by the table if unset."),
    "power": Option("Of the singular values, 0 to 1; 0.25, or 1 for lsi.", "P"),
    "unseen": Option("The distance of pairs never seen; twice the largest seen.", "D"),
    "pool": Option("Word weights in a document; mean, or fold-in for lsi."),
}


def main(keywords: dict[str, Any], output: TableOutput) -> None:
    output.write(streamed(embed, keywords))
