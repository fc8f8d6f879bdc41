"""List how often words occur, the forms behind them, keywords, or each document's frequencies.

Keywords are the words that the texts of each label use more than the others do. Labels come from
subfolders, a label column or --labels, which also takes the output of sem-cluster. The table is
stylo's: sem-plot and sem-cluster compare its rows by Cosine Delta.

Scores, for --keywords:
  llr   Dunning's log-likelihood ratio G²; negative for a word that the label uses less
  zeta  Craig's Zeta: the share of the label's samples that hold the word, less the others' share

Columns:
  word         the most frequent first; for keywords, the highest score first
  count        how often it occurs; for keywords, in the label's texts
  per_million  its count in a million words, stop words included
  documents    how many documents hold it
  dispersion   Gries's DP: 0 if it is spread evenly over the documents, near 1 if it is bunched
  form         with --forms, one of the spellings that were counted as the word
  label        with --keywords, whose keyword it is
  other_count  how often it occurs in the other texts
  score        higher is more typical of the label
  log_ratio    1 if it is twice as common there as elsewhere, 2 if four times
  id, length   with --table, a document and its number of words; each word's share follows

Examples:
  sem-freq --stem lemma --stopwords auto news/ | head
  sem-freq --forms --stem lemma -k 5 corpus.txt
  sem-freq --keywords --stem lemma -k 5 news/
  sem-freq --keywords -k 10 news/para --against news/hayvan
  sem-freq --table --max-words 50 columns/ | sem-plot --kind dendrogram
"""

from typing import Any

from semtools.api.calling import streamed
from semtools.api.freq import KEYWORDS_A_LABEL, freq
from semtools.api.keywords import refuse_unless
from semtools.api.text_frequencies import TABLE_WORDS
from semtools.cli.options import Option
from semtools.cli.output import TableOutput

FUNCTION = freq
OPTIONS = {
    "forms": Option("List the spellings behind each stem."),
    "keywords": Option("List the words that mark each label, or the input --against other texts."),
    "table": Option("Write each document's relative frequencies of the commonest words."),
    "against": Option(
        "Compare the input with these texts. Repeatable.", "INPUT", is_repeatable=True
    ),
    "score": Option("Of keywords; llr if unset."),
    "top": Option(
        f"Keep only the first N words; for each label, {KEYWORDS_A_LABEL} if unset.", short="-k"
    ),
    "cull": Option("Keep only the words found in P percent of the documents.", "P"),
    "sample": Option("With --table or zeta: cut documents into runs of N words."),
    "min_count": Option("Drop the words that occur fewer times; 1 if unset."),
    "max_words": Option(
        f"Keep only the N most frequent words; {TABLE_WORDS} for --table if unset."
    ),
    "labels": Option("Label the documents by this id, label list.", "FILE"),
}
_KEYWORDS_SHOWN = 10


def main(keywords: dict[str, Any], output: TableOutput) -> None:
    refuse_unless(keywords["table"], "with --table", npz=output.destination.to == "npz")
    if output.is_for_reading and keywords["keywords"] and not keywords["against"]:
        # A screen would otherwise show the first label alone.
        keywords["top"] = keywords["top"] or _KEYWORDS_SHOWN
    output.write(streamed(freq, keywords))
