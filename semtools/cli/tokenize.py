"""sem-tokenize"""

from semtools.cli.document_output import Plain, write_documents
from semtools.cli.options import DocumentInputs
from semtools.cli.output import Output
from semtools.cli.text_input import TextOptions


def main(
    *,
    inputs: DocumentInputs = None,
    plain: Plain = False,
    text_options: TextOptions,
    output: Output,
) -> None:
    """Split documents into normalised, stemmed words.

    Every command that reads documents takes these options too, so use this one to see what they
    do, to tokenise once for several runs, or to feed another tool. Turkish gets its own casing
    and loses the suffix after an apostrophe.

    Columns:
      id      the line number, the file's name, or the id field
      label   the subfolder or the label field; a group column follows if there are groups
      tokens  the words; <.> ends a sentence, <,> is other punctuation, <_> is a stop word

    Examples:
      echo "IŞIK İstanbul'da 3. kez yandı." | sem-tokenize
      sem-tokenize --stem lemma --stopwords auto news/ > news.tsv
      sem-tokenize --plain corpus.txt > words.txt
    """
    text = text_options.open(inputs)
    write_documents(output, text, text.tokens(forgetful=True), plain)
