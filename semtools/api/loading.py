"""Reading back whatever a command or `save` wrote."""

import os
from copy import deepcopy
from typing import Any

from semtools.api.keywords import File, FileName
from semtools.api.results import Tokenized
from semtools.api.text_input import TextOptions
from semtools.formats.detection import NPZ
from semtools.formats.documents.tokenized import tokenized_settings
from semtools.formats.streams.archive import Archive
from semtools.formats.streams.sources import Source
from semtools.formats.tables.checks import checked_table
from semtools.formats.tables.npz import read_npz
from semtools.formats.tables.reader import read_table, with_texts_down


def load(path: File) -> Any:
    """The table, model or tokenised documents in a file, ours or another tool's.

    The result is wholly in memory, so the file may change afterwards.
    """
    with Source(path := FileName(os.fspath(path))) as source:
        if tokenized_settings(source):
            text = TextOptions().open(path, opened={path: source})
            corpus = text.corpus
            return Tokenized(corpus.batches, text.settings, corpus.whole_files, False).collected()
        if not NPZ.test(source):
            return read_table(source, keeps_gaps=True).collected()
        archive = Archive(source)
        if archive.about.get("kind") != "model":
            return with_texts_down(source, checked_table(source, read_npz(archive))).collected()
    from semtools.formats.models import read_model

    with Source(path) as source:
        return deepcopy(read_model(source))
