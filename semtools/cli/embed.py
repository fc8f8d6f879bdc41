"""sem-embed"""

from typing import Annotated

import typer

from semtools.cli import options
from semtools.cli.output import TableOutput
from semtools.cli.table_input import LabelledSelection, open_space
from semtools.cli.text_input import TextOptions
from semtools.embedding.documents import POOLS, document_vectors
from semtools.embedding.methods import METHODS, default_method, make_space
from semtools.embedding.request import Request
from semtools.formats.sources import STANDARD_INPUT


def main(
    *,
    inputs: options.DocumentInputs = None,
    dimensions: Annotated[int, typer.Option("-d", "--dimensions", min=1)] = 100,
    method: Annotated[str | None, options.choice("--method", METHODS, "How.")] = None,
    seed: options.Seed = 0,
    space: options.SpacePath = None,
    pool: Annotated[str | None, options.choice("--pool", POOLS, "How.")] = None,
    selection: LabelledSelection,
    text_options: TextOptions,
    output: TableOutput,
) -> None:
    """Make word vectors from counts, or document vectors in a space."""
    if space:
        words = open_space(space)
        output.stream(document_vectors(*text_options.open_for(words, inputs), words, pool))
        return
    table, request = selection.open((inputs or [STANDARD_INPUT])[0]), Request(dimensions, seed)
    output.table(make_space(table, method or default_method(table, request), request))
