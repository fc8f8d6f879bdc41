"""Split documents into normalised, stemmed words.

Every command that reads documents takes these options too, so use this one to see what they
do, to tokenise once for several runs, or to feed another tool. The language is told from the
text. Turkish gets its own casing and loses the suffix after an apostrophe. Links, addresses and
tags give no words, and each emoji is one.

Columns:
  id      the line number, the file's name, or the id field
  label   the subfolder or the label field; a group column follows if there are groups
  tokens  the words; <.> ends a sentence, <,> is other punctuation, <_> is a stop word

Examples:
  echo "IŞIK İstanbul'da 3. kez yandı." | sem-tokenize
  sem-tokenize --stem lemma --stopwords auto news/ > news.tsv
  sem-tokenize --plain corpus.txt > words.txt
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.tokenize import tokenize
from semtools.cli.output import Output

FUNCTION = tokenize


def main(keywords: dict[str, Any], output: Output) -> None:
    output.write(streamed(tokenize, keywords))
