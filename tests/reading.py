"""What the readers give, before any tokenising."""

import pytest

from semtools.errors import SemError
from semtools.formats.documents.folders import document_files
from semtools.formats.documents.options import Fields, ReadOptions
from semtools.formats.documents.reader import read_corpus
from semtools.runtime.progress import Listener, listening


def documents(path, **options):
    """(id, label, group, text) for each. Options are those of ReadOptions and Fields."""
    fields = Fields(**{role: options.pop(role, None) for role in vars(Fields())})
    corpus = read_corpus(document_files([str(path)]), ReadOptions(fields=fields, **options))
    found, resumes = [], False
    for batch in corpus.batches:
        texts = batch.text.decode().removesuffix("\n").split("\n")
        own = batch.documents
        for *head, text in zip(own.ids, own.labels, own.groups, texts, strict=True):
            found.append((*head, (found.pop()[3] if resumes else "") + text.replace("\r", "\n")))
            resumes = False
        resumes = batch.is_cut
    return found


def texts(path, **options):
    """With each run of white space as one space."""
    return [spaced(document[3]) for document in documents(path, **options)]


def spaced(text):
    return " ".join(text.split())


def refusal(path, **options):
    with pytest.raises(SemError) as failure:
        documents(path, **options)
    return str(failure.value)


def notes_of(path, **options):
    listener, said = Listener(), []
    listener.note = said.append
    with listening(listener):
        documents(path, **options)
    return "\n".join(said)
