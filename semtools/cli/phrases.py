"""Find phrases of two to four words, or join them in the text.

A phrase never crosses punctuation or a stop word. The default score favours what is both
frequent and tightly bound, and gives 0 to a run that holds a number or has a function word at
either end. Without -k or --threshold, --join takes the phrases that score above 0 by that rule,
are not nested, and are tightly bound wherever they are cut.

Columns:
  phrase       the words, normalised
  count        how often they occur in a row
  score        higher is more like a phrase
  word_counts  how often each word occurs
  nested       a longer phrase that accounts for more than half of this one's count
  form         with --stem or --lemmas, the phrase as it is most often written

Examples:
  sem-phrases corpus.txt | head
  sem-phrases --score npmi --min-count 3 -k 20 news/
  sem-phrases --join --save phrases.tsv corpus.txt | sem-cooc | sem-embed -d 10 > joined.npz
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.phrases import phrases
from semtools.cli.options import Option
from semtools.cli.output import Output

FUNCTION = phrases
OPTIONS = {
    "score": Option("How to rank phrases."),
    "min_length": Option("The fewest words in a phrase."),
    "max_length": Option("The most words in a phrase."),
    "top": Option("Keep only the N best.", short="-k"),
    "threshold": Option("Keep only those that score this or more.", "SCORE"),
    "join": Option("Write the documents, with each phrase as one word."),
    "save": Option("With --join: list the joined phrases here, for --phrases.", "FILE"),
}


def main(keywords: dict[str, Any], output: Output) -> None:
    output.write(streamed(phrases, keywords))
