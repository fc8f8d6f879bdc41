"""How often words occur, how evenly, and in which documents."""

from collections.abc import Iterable, Iterator

import numpy as np

from semtools.arrays import Array
from semtools.corpus import DROPPED, END
from semtools.sparse.csr import Csr
from semtools.sparse.tally import DocumentCounter, tally
from semtools.text.vocabulary import EncodedCorpus


def total_words(encoded: EncodedCorpus) -> int:
    """Stop words count too, so that dropping them changes no other word's rate."""
    return sum(int(np.count_nonzero(piece >= DROPPED)) for piece in encoded.tokens.pieces())


def document_terms(pieces: Iterable[Array], width: int) -> Iterator[tuple[Csr, Array]]:
    """For the documents that end in each piece: their counts by token id, and their lengths."""
    count = DocumentCounter(np.int64)
    for tokens in pieces:
        words = np.where(tokens >= DROPPED, tokens, -1)
        counts = count(words, np.flatnonzero(tokens == END), width)
        yield counts, counts.row_sums().astype(np.int64)


def document_frequencies(encoded: EncodedCorpus) -> tuple[Array, int]:
    """For each token id, the number of documents that hold it; and the number of documents."""
    holding, total = np.zeros(len(encoded.lexicon), np.int64), 0
    for counts, lengths in document_terms(encoded.tokens.pieces(), len(holding)):
        tally(counts.indices, holding)
        total += len(lengths)
    return holding, total


def dispersions(encoded: EncodedCorpus, total: int) -> tuple[Array, Array]:
    """For each token id: its number of documents, and Gries's DP over all documents.

    DP is half the sum of |share of the word - share of the corpus|. That equals 1 less the sum of
    the smaller of the two shares, to which a document without the word adds nothing.
    """
    width = len(encoded.lexicon)
    holding, overlap = np.zeros(width, np.int64), np.zeros(width)
    frequencies = encoded.frequencies.clip(1)
    for counts, lengths in document_terms(encoded.tokens.pieces(), width):
        tally(counts.indices, holding)
        of_corpus = np.repeat(lengths / total, np.diff(counts.indptr))
        of_word = counts.data / frequencies[counts.indices]
        np.add.at(overlap, counts.indices, np.minimum(of_word, of_corpus))
    return holding, (1 - overlap).clip(0)


def relative_frequencies(counts: Csr, lengths: Array, column_of: Array, width: int) -> Array:
    """Dense rows of each word's share of its document. A token id's column is -1 for none."""
    rows, columns = counts.row_of_cells(), column_of[counts.indices]
    is_kept = columns >= 0
    shares = np.zeros((len(lengths), width), np.float32)
    shares[rows[is_kept], columns[is_kept]] = (counts.data / lengths[rows])[is_kept]
    return shares
