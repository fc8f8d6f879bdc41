"""Count which words occur together, or add up files of counts.

Counts are exact. No context crosses a document, and a dropped word keeps its place. Terms in
--vocab may be several words long. Files of counts, ours or word1 word2 count rows made
elsewhere, are added to each other and to any text; their sum is pruned only on request.

Contexts:
  window    the times j stands within -w places of i; with --count once, the documents
  sentence  the sentences that hold both; with --count all, the product of frequencies
  document  the same, for documents
  class     the same, for labels
  frame     the distinct frames W1 W2 _ W3 W4 in which both have filled the gap
  html      the lists, table columns and option lists in which both are items

Columns, with --tsv (the default is NPZ):
  word1  a word; the most frequent come first
  word2  another word, or with --columns a document or class
  count  how often they occur together

Examples:
  cat corpus.txt | sem-cooc -w 5 | sem-embed -d 10
  sem-cooc -w 1 --side right corpus.txt --tsv | head
  sem-cooc --context document --max-words 500 news/ --tsv | head
  sem-cooc --min-count 1 corpus.txt > old.npz
  sem-cooc --min-count 2 old.npz news/ > all.npz
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.cooc import cooc
from semtools.cli.options import Option
from semtools.cli.output import TableOutput

FUNCTION = cooc
OPTIONS = {
    "context": Option("What two words must share; window if unset."),
    "window": Option("Places on either side; 5 if unset.", short="-w"),
    "side": Option("Count only the words before, or after, each word; both if unset."),
    "weight": Option("By distance in the window; flat if unset."),
    "count": Option("Count a pair once a context, or each time."),
    "columns": Option("Count words by document or by class instead."),
    "cluster": Option("Count the files on this Dask scheduler's workers.", "ADDRESS"),
}


def main(keywords: dict[str, Any], output: TableOutput) -> None:
    output.write(streamed(cooc, keywords))
