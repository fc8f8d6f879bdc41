"""`sem-sim --docs`: the documents nearest to each query."""

from collections.abc import Callable

from semtools.api.text_input import TextOptions, Texts
from semtools.corpus import corpus_of
from semtools.embedding.documents import document_vectors
from semtools.embedding.search import nearest_documents
from semtools.errors import SemError
from semtools.report import Report
from semtools.runtime.progress import Listener, listening, note
from semtools.similarity.queries import Columns, rounded, unknown_words
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder
from semtools.text.tokenizer import Text


def search(
    space: Table,
    queries: list[str],
    inputs: Texts,
    k: int,
    options: TextOptions,
    check_expansion: Callable[[], None],
) -> Report:
    text, keys = options.open_for(space, inputs)
    # Rare words say more of what a text is about; an LSI space has weights of its own.
    pool = None if "idf" in space.row_statistics else "sif"
    with listening(Listener()):
        asked = list(document_vectors(Text(corpus_of(queries), text.settings), keys, space, pool))
    answerable = [
        (query, v) for t in asked for query, v in zip(t.rows, t.dense(), strict=True) if v.any()
    ]
    finder = RowFinder(space, text.settings)
    words = list(dict.fromkeys(word for query in queries for word in query.split()))
    missing = [
        word for word, row in zip(words, finder.rows(words), strict=True) if row == NOT_FOUND
    ]

    def check() -> None:
        if len(answerable) < len(queries):
            raise SemError(unknown_words(missing or queries, finder))
        if missing:
            note(unknown_words(missing, finder))
        check_expansion()

    if not answerable:
        check()
    names, vectors = zip(*answerable, strict=True)
    best, ids = nearest_documents(vectors, document_vectors(text, keys, space, pool), k)
    columns: Columns = [[names[row] for row in best.rows], ids, rounded(best.scores)]
    return Report(["query", "id", "score"], [columns], check)
