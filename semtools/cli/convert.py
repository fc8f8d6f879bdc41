"""Convert a table to or from another tool's format.

The input is told by its content, and may be compressed: our NPZ and TSV, word2vec text or
binary, GloVe, fastText .vec, MatrixMarket, scipy's NPZ, ARFF, CSV, stylo's table of frequencies,
or the projector's vectors. Our NPZ counts open in scipy as they are. With -o NAME.tsv,
--to projector also writes NAME_metadata.tsv.

Columns, with --info:
  property  kind, rows, columns, cells, and then each setting
  value     its value

Examples:
  sem-convert space.npz --to word2vec > space.vec
  sem-convert space.vec --max-words 100 -o top.npz
  sem-convert space.npz --labels words.tsv --to arff -o words.arff
  sem-convert space.npz --to projector -o vectors.tsv
  sem-convert space.npz --max-words 3 --transpose
  sem-convert --info counts.npz
"""

from typing import Annotated, Any

from semtools.api.calling import streamed
from semtools.api.convert import convert
from semtools.api.keywords import OneOf, refuse_unless
from semtools.api.saving import TABLE_FORMATS, Destination
from semtools.cli.options import Option
from semtools.cli.output import TableOutput
from semtools.errors import UsageError

FUNCTION = convert
OPTIONS = {
    "to": Option("Else by the output's extension."),
    "info": Option("Say what the file is and which settings made it."),
    "transpose": Option("Swap rows and columns, before any rows are selected."),
    "names": Option("Names, one a line, for a matrix's rows or else its columns.", "FILE"),
}


class ConvertOutput(TableOutput):
    def __init__(
        self,
        output: str | None = None,
        to: Annotated[str | None, OneOf(TABLE_FORMATS)] = None,
        tsv: bool = False,
        npz: bool = False,
    ) -> None:
        super().__init__(output, tsv, npz)
        refuse_unless(not to, "without --to", tsv=tsv, npz=npz)
        if to == "word2vec-binary" and self.is_for_reading:
            raise UsageError("a terminal cannot show binary vectors; name a file with -o")
        self.asked = {"to": to, "npz": npz}
        self.is_for_reading &= to in (None, "npz")
        self.destination = Destination(output, to or self.destination.to, is_converting=True)


def main(keywords: dict[str, Any], output: ConvertOutput) -> None:
    refuse_unless(not keywords["info"], "to converting", **output.asked)
    output.write(streamed(convert, keywords))
