"""The options of every command that reads documents, and the settings that they come to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

import typer
import webencodings

from semtools.cli.options import choice
from semtools.corpus import Corpus
from semtools.errors import SemError, UsageError
from semtools.formats.streams.sources import STANDARD_INPUT, Source
from semtools.settings import LISTS, TEXT_KEYS, Settings, as_list, differences, text_settings
from semtools.table import Table
from semtools.text.lookup import RowFinder, settings_of
from semtools.text.rules import WordRules, builtin_stop_words
from semtools.text.stems import STEMMERS

if TYPE_CHECKING:
    from semtools.formats.documents.reader import ReadOptions
    from semtools.text.tokenizer import Text


def _field(role: str, more: str = "") -> object:
    help_text = f"The CSV, TSV or JSON field that holds the {role}.{more}"
    return typer.Option(f"--{role}-field", metavar="NAME", help=help_text)


@dataclass(frozen=True)
class TextOptions:
    lang: Annotated[
        str,
        typer.Option(metavar="CODE", help="tr, en or another code. auto picks Turkish or English."),
    ] = "auto"
    stem: Annotated[
        str | None,
        choice(
            "--stem", STEMMERS, "Dictionary lemmas, Snowball stems or five letters; none if unset."
        ),
    ] = None
    stopwords: Annotated[
        str | None,
        typer.Option(
            metavar="FILE", help="Drop these words; auto or a language code for our list."
        ),
    ] = None
    lemmas: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Your own form, lemma rows; they override --stem."),
    ] = None
    phrases: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Join these phrases, as sem-phrases lists them."),
    ] = None
    pretokenized: Annotated[
        bool,
        typer.Option("--pretokenized", help="Split at spaces and keep each spelling as it is."),
    ] = False
    encoding: Annotated[
        str, typer.Option(metavar="NAME", help="Of the documents, unless they start with a BOM.")
    ] = "utf-8"
    unit: Annotated[
        str | None,
        choice(
            "--unit",
            ("line", "paragraph", "file"),
            "A document: by default a line, or a folder's file.",
        ),
    ] = None
    text_field: Annotated[str | None, _field("text", " For CoNLL-U, form or lemma.")] = None
    label_field: Annotated[str | None, _field("label")] = None
    id_field: Annotated[str | None, _field("id")] = None
    group_field: Annotated[str | None, _field("group")] = None

    def __post_init__(self) -> None:
        if not webencodings.lookup(self.encoding):
            raise UsageError(f"unknown encoding '{self.encoding}'; try utf-8, cp1254 or iso-8859-9")
        if not re.fullmatch(r"auto|[a-z]{2,3}", self.lang):
            raise UsageError(f"--lang {self.lang} is not a language code; give one like tr or en")

    def reading(
        self, unit: str | None = None, opened: dict[str, Source] | None = None
    ) -> "ReadOptions":
        from semtools.formats.documents.reader import ReadOptions
        from semtools.formats.documents.structured import Fields

        fields = Fields(self.id_field, self.label_field, self.group_field, self.text_field)
        return ReadOptions(self.encoding, self.unit or unit, fields, opened or {})

    def open(
        self,
        inputs: Sequence[str] | None,
        like: Settings | None = None,
        owner: str = "the space",
        unit: str | None = None,
        opened: dict[str, Source] | None = None,
        html_lists: bool = False,
    ) -> "Text":
        """The documents. `like` holds the settings of a space or model that they must match."""
        from semtools.formats.documents.folders import document_files
        from semtools.formats.documents.reader import read_corpus, read_html_lists

        read = read_html_lists if html_lists else read_corpus
        corpus = read(document_files(inputs or [STANDARD_INPUT]), self.reading(unit, opened))
        return self.text(corpus, like, owner)

    def open_for(self, space: Table, inputs: Sequence[str] | None) -> tuple["Text", list[str]]:
        """The documents as this space needs them, and the token for each of its rows."""
        text = self.open(inputs, None if space.is_foreign else space.settings)
        return text, RowFinder(space, text.settings).keys

    def text(
        self, corpus: Corpus, like: Settings | None = None, owner: str = "the space"
    ) -> "Text":
        from semtools.text.tokenizer import Text, with_language

        if like is not None:
            return Text(corpus, self.matching(like, owner, corpus.tokenized))
        if corpus.tokenized:
            return Text(corpus, self._on_top_of(corpus.tokenized))
        corpus, lang = with_language(corpus) if self.lang == "auto" else (corpus, self.lang)
        return Text(corpus, {"lang": lang, "stem": "none", **self._given({"lang": lang})})

    def for_queries(self, table: Table) -> Settings:
        """The settings by which to look up words in this table."""
        if not table.is_foreign:
            return self.matching(table.settings, "the table")
        settings = settings_of(table)
        return {**settings, **self._given(settings)}

    def matching(self, like: Settings, owner: str, tokenized: Settings | None = None) -> Settings:
        """The text settings in `like`. Options may repeat them, and so supply a long list."""
        like = text_settings(like)
        given = self._given(like, tokenized is not None)
        for side, settings, keys in (
            ("the options say", given, list(given)),
            ("the documents were tokenised with", tokenized or like, list(TEXT_KEYS)),
        ):
            if difference := differences(settings, like, keys):
                raise SemError(
                    f"{side} {difference[0]} but {owner} was made with {difference[1]}; "
                    "give raw text and leave the options out"
                )
        return {**like, **given}

    def _on_top_of(self, done: Settings) -> Settings:
        """Tokenised text can still be stemmed, and then have its phrases joined."""
        given = self._given(done, is_tokenized=True)
        applied = {key for key in ("stem", *LISTS) if done.get(key, "none") != "none"}
        free = {"phrases"} - applied if applied else {"stem", *LISTS}
        if difference := differences(given, done, given.keys() - free):
            raise SemError(
                f"the options say {difference[0]} but the documents were tokenised with "
                f"{difference[1]}; give the options to the command that read the raw text"
            )
        return {**done, **given}

    def _given(self, base: Settings, is_tokenized: bool = False) -> dict[str, str]:
        given = {"lang": self.lang} if self.lang != "auto" else {}
        if self.stem:
            given["stem"] = self.stem
        if self.pretokenized and not is_tokenized:
            given["pretokenized"] = "yes"
        return given | self._lists(WordRules({**base, **given}))

    def stop_words(self, rules: WordRules) -> str:
        from semtools.formats.lists import read_words

        name = str(self.stopwords)
        if re.fullmatch(r"auto|[a-z]{2}", name):
            return builtin_stop_words(name.replace("auto", rules.lang))
        return as_list(rules.fold(read_words(name)))

    def _lists(self, rules: WordRules) -> dict[str, str]:
        if not (self.stopwords or self.lemmas or self.phrases):
            return {}
        from semtools.formats.lists import read_lemmas, read_words
        from semtools.text.tokenizer import phrases_as_words

        lists = {}
        if self.stopwords:
            lists["stopwords"] = self.stop_words(rules)
        if self.lemmas:
            pairs = [(f, lemma) for f, lemma in read_lemmas(self.lemmas).items() if " " not in f]
            forms = rules.fold([form for form, _ in pairs])
            lemmas = rules.fold(["_".join(lemma.split()) for _, lemma in pairs])
            first_lemmas = dict(zip(forms[::-1], lemmas[::-1], strict=True))
            lists["lemmas"] = as_list(map(" ".join, first_lemmas.items()))
        if self.phrases:
            lists["phrases"] = as_list(phrases_as_words(read_words(self.phrases), rules.settings))
        return {key: value for key, value in lists.items() if value}
