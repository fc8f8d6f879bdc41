"""sem-embed"""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import typer

from semtools.cli import options
from semtools.cli.output import TableOutput
from semtools.cli.table_input import LabelledSelection, open_space, open_table
from semtools.cli.text_input import TextOptions
from semtools.embedding.distances import DISTANCES
from semtools.embedding.documents import POOLS, document_vectors
from semtools.embedding.methods import METHODS, default_method, make_space
from semtools.embedding.options import EmbedOptions
from semtools.errors import UsageError
from semtools.formats.streams.sources import STANDARD_INPUT
from semtools.table import Table


@dataclass(frozen=True)
class SpaceOptions:
    dimensions: Annotated[
        int | None,
        typer.Option("-d", "--dimensions", min=1, metavar="N", help="At most; 100 if unset."),
    ] = None
    method: Annotated[
        str | None, options.choice("--method", METHODS, "Chosen by the table if unset.")
    ] = None
    power: Annotated[
        float | None,
        typer.Option(metavar="P", help="Of the singular values, 0 to 1; 0.25, or 1 for lsi."),
    ] = None
    distance: Annotated[
        str | None, options.choice("--distance", DISTANCES, "How mds turns scores into distances.")
    ] = None
    unseen: Annotated[
        float | None,
        typer.Option(metavar="D", help="The distance of pairs never seen; twice the largest seen."),
    ] = None

    def __post_init__(self) -> None:
        if self.power is not None and not 0 <= self.power <= 1:
            raise UsageError(f"--power {self.power:g} is out of range; give 0 to 1")
        if self.unseen is not None and not 0 < self.unseen < math.inf:
            raise UsageError(f"--unseen {self.unseen:g} is not a distance; give a number above 0")

    def space_of(self, table: Table, seed: int) -> Table:
        tuning = {"power": self.power, "distance": self.distance, "unseen": self.unseen}
        dimensions = self.dimensions or EmbedOptions.dimensions
        request = EmbedOptions(dimensions, seed, self.power, self.distance, self.unseen)
        method = self.method or default_method(table, request)
        for name, value in tuning.items():
            heeding = [known for known, entry in METHODS.items() if name in entry.options]
            needs = f"to --method {' or '.join(heeding)}"
            options.refuse_unless(method in heeding, needs, **{name: value})
        return make_space(table, method, request)


def main(
    *,
    inputs: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[INPUT]...",
            help="A table, or with --space documents; standard input for none or -.",
        ),
    ] = None,
    space_options: SpaceOptions,
    seed: options.Seed = 0,
    selection: LabelledSelection,
    space: options.SpacePath = None,
    pool: Annotated[
        str | None,
        options.choice("--pool", POOLS, "Word weights in a document; mean, or fold-in for lsi."),
    ] = None,
    text_options: TextOptions,
    output: TableOutput,
) -> None:
    """Make word vectors from counts or similarities, or document vectors in a space.

    The table decides the method unless you name one. A table with fewer dimensions than -d gives
    as many as it has. With --space, each document becomes the mean of its words' vectors, and
    one with no known word gets zeros.

    Methods:
      subword  ppmi, with help from words that begin or end alike; for counts of 3,000 words or more
      ppmi     truncated SVD of positive pointwise mutual information; for other word by word counts
      mds      classical multidimensional scaling; for similarities and distances
      lsi      truncated SVD of tf-idf; for word by document counts

    Distances for mds, from a score C:
      inverse     1/C; the default for counts
      euclid      the square root of Cii + Cjj - 2Cij; the default for cosines
      complement  the highest score minus C; the default for other scores
      exp         2 to the power 1 - C
      given       C is a distance already

    Columns:
      word     a word, the most frequent first; with --space, the document's id
      label    its label, if there are any; likewise group
      idf      for lsi, the word's weight when documents fold in
      dim1...  its coordinates

    Examples:
      cat corpus.txt | sem-cooc -w 5 | sem-embed -d 10
      sem-embed counts.npz --method mds --labels words.tsv -d 2
      sem-cooc --columns documents news/ | sem-embed -d 20 -o lsi.npz
      sem-embed --space space.npz --pool sif news/
    """
    making = {**vars(space_options), **vars(selection), "max_words": None, "seed": seed or None}
    options.refuse_unless(not space, "without --space", **making)
    options.refuse_unless(space, "with --space", pool=pool)
    if space:
        if space == STANDARD_INPUT and STANDARD_INPUT in (inputs or [STANDARD_INPUT]):
            raise UsageError("the space and the documents cannot both be piped in; name one file")
        words = open_space(space, selection.max_words)
        output.stream(document_vectors(*text_options.open_for(words, inputs), words, pool))
    else:
        table = _open(inputs or [STANDARD_INPUT], selection, text_options)
        output.table(space_options.space_of(table, seed))


def _open(inputs: list[str], selection: LabelledSelection, text_options: TextOptions) -> Table:
    if len(inputs) > 1:
        raise UsageError("give one table; sem-cooc adds counts up, and documents need --space")
    unset = vars(TextOptions())
    given = {name: True for name, value in vars(text_options).items() if value != unset[name]}
    # A list that came through TSV as a digest may be needed again to find the listed words.
    options.refuse_unless(selection.vocab or selection.labels, "with --space", **given)
    table = open_table(inputs[0], selection.max_words)
    if given:
        matched = text_options.matching(table.settings, "the table")
        table = replace(table, settings={**table.settings, **matched})
    return selection.select(table)
