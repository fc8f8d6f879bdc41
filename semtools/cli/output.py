"""Where a command's result goes: to a person at a terminal, or to a file or pipe."""

from semtools.api.results import TableBlocks, Tokenized
from semtools.api.saving import Destination
from semtools.cli.terminal import preview, show_rows
from semtools.errors import UsageError
from semtools.formats.streams.sinks import is_terminal
from semtools.report import Report
from semtools.table import Table

# A longer report scrolls by unread, and aligning it is slow.
_MOST_ROWS_SHOWN = 300


class Output:
    """The keywords of its constructor are options of the command."""

    def __init__(self, output: str | None = None, tsv: bool = False) -> None:
        self.destination = Destination(output, "tsv" if tsv else None)
        self.is_for_reading = is_terminal(output) and not tsv

    def write(self, result: object) -> None:
        if self.is_for_reading and isinstance(result, Table):
            preview(result)
        elif self.is_for_reading and isinstance(result, TableBlocks):
            preview(result.first, sum(len(block.rows) for block in result))
        elif (
            self.is_for_reading and isinstance(result, Report) and not isinstance(result, Tokenized)
        ):
            _show_report(result)
        else:
            self.destination.write(result)
        if isinstance(result, Report):
            result.check()


class TableOutput(Output):
    def __init__(self, output: str | None = None, tsv: bool = False, npz: bool = False) -> None:
        if tsv and npz:
            raise UsageError("--tsv and --npz exclude each other; give one")
        super().__init__(output, tsv)
        if npz:
            self.destination = Destination(output, "npz")


def _show_report(report: Report) -> None:
    if not report.columns:
        return
    columns = report.arrays(_MOST_ROWS_SHOWN)
    is_cut = len(columns[0]) > _MOST_ROWS_SHOWN
    caption = "These are the first rows. For all, pipe it on, or use -o FILE or --tsv." * is_cut
    show_rows(report.columns, [column[: 40 if is_cut else None] for column in columns], caption)
