"""`sem-sim --docs`: the documents nearest to each query."""

from semtools.cli.output import Output
from semtools.cli.text_input import TextOptions
from semtools.corpus import corpus_of
from semtools.embedding.documents import document_vectors
from semtools.embedding.search import nearest_documents
from semtools.errors import SemError
from semtools.runtime.progress import Listener, listening, note
from semtools.similarity.queries import Columns, rounded, unknown_words
from semtools.table import Table
from semtools.text.lookup import NOT_FOUND, RowFinder
from semtools.text.tokenizer import Text


def search(
    space: Table,
    queries: list[str],
    inputs: list[str],
    k: int,
    options: TextOptions,
    output: Output,
) -> None:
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
    if answerable:
        names, vectors = zip(*answerable, strict=True)
        documents = document_vectors(text, keys, space, pool)
        best, ids = nearest_documents(vectors, documents, k)
        columns: Columns = [[names[row] for row in best.rows], ids, rounded(best.scores)]
        output.report(["query", "id", "score"], [columns])
    if len(answerable) < len(queries):
        raise SemError(unknown_words(missing or queries, finder))
    if missing:
        note(unknown_words(missing, finder))
