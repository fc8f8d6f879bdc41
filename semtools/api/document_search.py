"""`sem-sim --docs`: the documents that best answer each query."""

from collections.abc import Callable, Iterator

import numpy as np

from semtools.api.text_input import TextOptions, Texts
from semtools.corpus import corpus_of
from semtools.embedding.documents import FOLD_IN, CountedDocuments, Pooling, counted_documents
from semtools.embedding.search import MATCH_SHARE, Ranking
from semtools.embedding.snippets import snippets, with_bodies
from semtools.errors import NoWordsError, SemError
from semtools.report import Report
from semtools.runtime.progress import Listener, listening, note
from semtools.settings import Settings
from semtools.similarity.queries import Columns, rounded, unknown_words
from semtools.sparse.csr import stack_rows
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder
from semtools.text.tokenizer import Text, spell_documents


def search(
    space: Table,
    queries: list[str],
    inputs: Texts,
    k: int,
    by_cosine_alone: bool,
    options: TextOptions,
    check_expansion: Callable[[], None],
) -> Report:
    text, keys = options.open_for(space, inputs)
    finder = RowFinder(space, text.settings)
    typed = list(dict.fromkeys(word for query in queries for word in query.split()))
    unknown = [w for w, row in zip(typed, finder.rows(typed), strict=True) if row == NOT_FOUND]
    try:
        tokens_of = _tokens_of(typed, text.settings)
    except NoWordsError:
        raise SemError(unknown_words(typed or queries, finder)) from None
    # A name that the space lacks can still be found in the documents.
    strangers = {} if by_cosine_alone else {word: tokens_of[word] for word in unknown}
    keys = [*keys, *dict.fromkeys(token for tokens in strangers.values() for token in tokens)]
    with listening(Listener()):
        blocks = counted_documents(Text(corpus_of(queries), text.settings), keys)
        asked = stack_rows([block.counts for block in blocks], len(keys))
    # Rare words say more of what a text is about; an LSI space has weights of its own.
    pooling = Pooling(space, FOLD_IN if "idf" in space.row_statistics else "sif")
    text, bodies = with_bodies(text)
    occurs = np.zeros(len(keys), bool)

    def documents() -> Iterator[CountedDocuments]:
        for block in counted_documents(text, keys, enough=0):
            occurs[block.counts.indices] = True
            yield block

    ranking = Ranking(asked, pooling, 0 if by_cosine_alone else MATCH_SHARE)
    best, ids, found = ranking.best(documents(), bodies, k)
    met = {keys[column] for column in np.flatnonzero(occurs)}
    missing = [word for word in unknown if not met.intersection(strangers.get(word, ()))]

    def check() -> None:
        if len(set(best.rows.tolist())) < len(queries):
            raise SemError(unknown_words(missing or queries, finder))
        if unexpected := [word for word in missing if not finder.is_stop_word(word)]:
            note(unknown_words(unexpected, finder))
        check_expansion()

    if not found:
        check()
    sought = [asked.between(row, row + 1).indices for row in best.rows]
    passages = snippets(found, sought, text, keys, space.dense())
    columns: Columns = [[queries[row] for row in best.rows], ids, rounded(best.scores), passages]
    return Report(["query", "id", "score", "snippet"], [columns], check)


def _tokens_of(words: list[str], settings: Settings) -> dict[str, list[str]]:
    spelled = spell_documents(Text(corpus_of(words), settings).tokens(), words_only=True)
    lines = b"".join(batch.text for batch in spelled).decode().split("\n")[:-1]
    return {word: line.split() for word, line in zip(words, lines, strict=True)}
