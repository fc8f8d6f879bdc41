"""`sem-sim --docs`: the documents nearest to each query."""

from collections.abc import Callable

from semtools.api.text_input import TextOptions, Texts
from semtools.corpus import corpus_of
from semtools.embedding.documents import FOLD_IN, document_vectors, pooling_weights
from semtools.embedding.search import nearest_documents
from semtools.embedding.snippets import rows_by_text, snippets, with_bodies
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
    pool = FOLD_IN if "idf" in space.row_statistics else "sif"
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
    text, bodies = with_bodies(text)
    documents = document_vectors(text, keys, space, pool)
    best, ids, found = nearest_documents(vectors, documents, bodies, k)
    query_rows = rows_by_text(list(names), Text(corpus_of([]), text.settings), keys)
    sought, weights = [query_rows[row] for row in best.rows], pooling_weights(space, pool)
    passages = snippets(found, sought, text, keys, space.dense(), weights) if found else []
    columns: Columns = [[names[row] for row in best.rows], ids, rounded(best.scores), passages]
    return Report(["query", "id", "score", "snippet"], [columns], check)
