"""How keywords look on the command line. Their types, defaults and ranges are the library's."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Option:
    help: str
    # N for a number and NAME for text, if unset.
    metavar: str | None = None
    short: str | None = None
    is_repeatable: bool = False

    @property
    def names_files(self) -> bool:
        return any(word in (self.metavar or "") for word in ("FILE", "INPUT", "TABLE", "GOLD"))


class Argument(Option):
    """Given by its place. A metavar that ends in `...` takes several values."""


Options: TypeAlias = dict[str, Option]


def _field(role: str, more: str = "") -> Option:
    return Option(f"The column or field that holds the {role}.{more}")


# The options that mean the same in every command that has them.
SHARED: Options = {
    "inputs": Argument("Files or folders; standard input for none or -.", "[INPUT]..."),
    "table": Argument("Standard input for none or -.", "[TABLE]"),
    "space": Option("Word vectors, ours or another tool's.", "FILE", "-s"),
    "seed": Option("Random seed."),
    "min_count": Option(
        "Drop what occurs fewer times. The default grows from 1 to 5 with the corpus."
    ),
    "max_words": Option("Keep only the N most frequent words."),
    "vocab": Option("Keep only these words, listed one a line.", "FILE"),
    "labels": Option("Keep and label the rows in this name, label list.", "FILE"),
    "memory": Option(
        "Use at most this much, such as 600M or 4G, and spill the rest to TMPDIR. "
        "The default is half of what the process may use.",
        "SIZE",
    ),
    "sample": Option("Cut texts into runs of N words, grouped by text; drop what is left over."),
    "step": Option("Start a sample every N words, so that they overlap; --sample if unset."),
    "infer": Option("Give unknown words a vector from their spelling."),
    "plain": Option("Write bare words, a line a document, for other tools."),
    "scale": Option("Rescale the rows; by the table's kind if unset."),
    "distance": Option("How a square table's numbers become distances; given if they are."),
    "linkage": Option("How a hierarchy merges; ward if unset."),
    "lang": Option("tr, en, de or another code; told from the text if unset.", "CODE"),
    "stem": Option("Dictionary lemmas, Snowball stems or five letters; none if unset."),
    "stopwords": Option("Drop these words; auto or a language code for our list.", "FILE"),
    "lemmas": Option("Your own form, lemma rows; they override --stem.", "FILE"),
    "phrases": Option("Join these phrases, as sem-phrases lists them.", "FILE"),
    "numbers": Option("Keep numbers, the default; fold them all into 0; or drop them."),
    "hyphens": Option("Split words at hyphens, the default, or keep e-posta whole."),
    "pretokenized": Option("Split at spaces and keep each spelling as it is."),
    "encoding": Option("Of the documents, unless they start with a BOM; utf-8 if unset."),
    "unit": Option("A document: by default a line, or a folder's file."),
    "text_field": _field("text", " For a treebank, form or lemma."),
    "label_field": _field("label"),
    "id_field": _field("id"),
    "group_field": _field("group"),
    "output": Option("Write here; it appears only when whole.", "FILE", "-o"),
    "tsv": Option("Write TSV, even to a terminal."),
    "npz": Option("Write NPZ, whatever the file is called."),
    "jobs": Option("Threads; all cores if unset.", short="-j"),
    "quiet": Option("No notes or progress bars.", short="-q"),
}
