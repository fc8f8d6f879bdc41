"""The keywords of every function that reads documents, and the settings that they come to."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Annotated, Any, TypeAlias

from semtools.api.keywords import FileName, OneOf, Pairs, RunKeywords, Words, given
from semtools.api.lists import pairs_in, words_in
from semtools.api.results import Tokenized
from semtools.corpus import Corpus
from semtools.errors import SemError, UsageError
from semtools.formats.documents.folders import DocumentFile, document_files
from semtools.formats.documents.in_memory import batches_of
from semtools.formats.documents.options import Fields, LabelUse, ReadOptions
from semtools.formats.documents.reader import read_corpus, read_html_lists
from semtools.formats.lists import read_lemmas
from semtools.formats.streams.sources import STANDARD_INPUT, Source, find_encoding
from semtools.runtime.progress import note
from semtools.settings import (
    LISTS,
    TEXT_KEYS,
    VERSIONS,
    Settings,
    as_list,
    differences,
    text_settings,
)
from semtools.table import Table
from semtools.text.identification import with_language
from semtools.text.languages import language_code
from semtools.text.lookup import RowFinder, settings_of
from semtools.text.rules import WordRules, builtin_stop_words, with_versions
from semtools.text.stems import STEMMERS, stemmer_version
from semtools.text.tokenizer import Text, phrases_as_words

# A string is a document and a Path is a file or folder. So is each item of a list, or else a
# record with a text field, as a data frame's rows are. None is standard input.
Texts: TypeAlias = str | os.PathLike[str] | Iterable[object] | None

_DEFAULTS = {"lang": "auto", "encoding": "utf-8"}


class TextKeywords(RunKeywords, total=False):
    lang: str | None
    stem: Annotated[str | None, OneOf(STEMMERS)]
    stopwords: Words | None
    lemmas: Pairs | None
    phrases: Words | None
    numbers: Annotated[str | None, OneOf(("keep", "fold", "drop"))]
    hyphens: Annotated[str | None, OneOf(("split", "keep"))]
    pretokenized: bool
    encoding: str | None
    unit: Annotated[str | None, OneOf(("line", "paragraph", "file"))]
    text_field: str | None
    label_field: str | None
    id_field: str | None
    group_field: str | None


def listed(inputs: object) -> list[Any]:
    """The separate inputs, whether one or many were given."""
    if inputs is None:
        return [FileName(STANDARD_INPUT)]
    if isinstance(inputs, str | bytes | os.PathLike | Table | Tokenized | Mapping):
        return [inputs]
    if hasattr(inputs, "iterrows") and hasattr(inputs, "to_dict"):
        return inputs.to_dict("records")
    return list(inputs) if isinstance(inputs, Iterable) else [inputs]


def file_names(items: list[Any]) -> list[str]:
    """Empty unless all the items are files."""
    are_files = all(isinstance(item, os.PathLike) for item in items)
    return list(map(os.fspath, items)) if are_files else []


def is_piped(item: object) -> bool:
    return isinstance(item, os.PathLike) and os.fspath(item) == STANDARD_INPUT


def require_known_rules(counts: Settings) -> None:
    """Refuse raw text that cannot be read and stemmed as the text of these counts was."""
    if difference := differences(counts, with_versions(counts, keeps_recorded=True), VERSIONS):
        raise SemError(
            f"the counts were made by other token rules ({difference[0]}) than new text would be "
            f"({difference[1]}); count all the text again"
        )


def _merged(base: Settings, given: Settings) -> Settings:
    """An option given with its default value is empty, and is not recorded."""
    return {key: value for key, value in {**base, **given}.items() if value}


class TextOptions:
    """`given` holds the TextKeywords that differ from their defaults."""

    def __init__(self, keywords: Mapping[str, Any] | None = None) -> None:
        self.given = {
            name: value
            for name, value in given(keywords or {}).items()
            if name not in _DEFAULTS or value != _DEFAULTS[name]
        }
        self.lang: str = self.given.get("lang", _DEFAULTS["lang"])
        self.encoding: str = self.given.get("encoding", _DEFAULTS["encoding"])
        self.fields = Fields(*(self.given.get(f"{role}_field") for role in vars(Fields())))
        if not find_encoding(self.encoding):
            raise UsageError(f"unknown encoding '{self.encoding}'; try utf-8, cp1254 or iso-8859-9")
        if self.lang != "auto":
            self.lang = language_code(self.lang)

    def without(self, *names: str) -> "TextOptions":
        return TextOptions({name: value for name, value in self.given.items() if name not in names})

    def reading(
        self,
        unit: str | None = None,
        opened: dict[str, Source] | None = None,
        like: Settings | None = None,
        labels: LabelUse = "ignored",
    ) -> ReadOptions:
        return ReadOptions(
            self.encoding,
            self.given.get("unit", unit),
            self.fields,
            opened or {},
            pretokenized="pretokenized" in self.given or "pretokenized" in (like or {}),
            labels=labels,
            is_unit_implied="unit" not in self.given,
        )

    def open(
        self,
        inputs: Texts,
        like: Settings | None = None,
        owner: str = "the space",
        unit: str | None = None,
        opened: dict[str, Source] | None = None,
        html_lists: bool = False,
        labels: LabelUse = "shown",
        find_files: Callable[[Sequence[str]], list[DocumentFile]] = document_files,
    ) -> Text:
        """The documents. `like` holds the settings of a space or model that they must match."""
        items, reading = listed(inputs), self.reading(unit, opened, like, labels)
        if paths := file_names(items):
            read = read_html_lists if html_lists else read_corpus
            corpus = read(find_files(paths), reading)
        elif html_lists or "unit" in self.given:
            raise UsageError("--context html and --unit read files; give the pages as Paths")
        elif len(items) == 1 and isinstance(items[0], Tokenized):
            corpus = items[0].corpus()
        else:
            if items and all(isinstance(i, str) and os.path.exists(i[:4096]) for i in items[:3]):
                note(f"taking '{items[0]}' as a text; to read that file, give Path('{items[0]}')")
            corpus = Corpus(batches_of(items, reading))
        return self.text(corpus, like, owner)

    def open_for(self, space: Table, inputs: Texts) -> tuple[Text, list[str]]:
        """The documents as this space needs them, and the token for each of its rows."""
        text = self.open(inputs, None if space.is_foreign else space.settings)
        return text, RowFinder(space, text.settings).keys

    def text(self, corpus: Corpus, like: Settings | None = None, owner: str = "the space") -> Text:
        if like is not None:
            return Text(corpus, self.matching(like, owner, corpus.tokenized))
        if corpus.tokenized:
            return Text(corpus, self._on_top_of(corpus.tokenized))
        corpus, lang = with_language(corpus) if self.lang == "auto" else (corpus, self.lang)
        defaults = {"lang": lang, "stem": "none"}
        return Text(corpus, with_versions(defaults | self._given(with_versions(defaults))))

    def for_queries(self, table: Table) -> Settings:
        """The settings by which to look up words in this table."""
        if not table.is_foreign:
            return self.matching(table.settings, "the table")
        settings = settings_of(table)
        return with_versions({**settings, **self._given(settings)})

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
        return _merged(like, given)

    def _on_top_of(self, done: Settings) -> Settings:
        """Tokenised text can still be stemmed, and then have its phrases joined."""
        given = self._given(done, is_tokenized=True)
        applied = {key for key in ("stem", "numbers", *LISTS) if done.get(key, "none") != "none"}
        free = {"phrases"} - applied if applied else {"stem", "numbers", *LISTS}
        if difference := differences(given, done, given.keys() - free):
            raise SemError(
                f"the options say {difference[0]} but the documents were tokenised with "
                f"{difference[1]}; give the options to the command that read the raw text"
            )
        stemmer = stemmer_version(given["stem"]) if "stem" in given.keys() & free else None
        return _merged(done, given | ({"stemmer": stemmer} if stemmer else {}))

    def _given(self, base: Settings, is_tokenized: bool = False) -> dict[str, str]:
        given = {"lang": self.lang} if self.lang != "auto" else {}
        if "stem" in self.given:
            given["stem"] = self.given["stem"]
        for key, default in (("numbers", "keep"), ("hyphens", "split")):
            if key in self.given:
                given[key] = "" if self.given[key] == default else self.given[key]
        if "pretokenized" in self.given and not is_tokenized:
            given["pretokenized"] = "yes"
        return given | self._lists(WordRules({**base, **given}))

    def stop_words(self, rules: WordRules) -> str:
        words = self.given["stopwords"]
        if isinstance(words, str) and re.fullmatch(r"auto|[a-z]{2}", words):
            return builtin_stop_words(words.replace("auto", rules.lang))
        return as_list(rules.fold(words_in(words)))

    def _lists(self, rules: WordRules) -> dict[str, str]:
        lists = {}
        if "stopwords" in self.given:
            lists["stopwords"] = self.stop_words(rules)
        if "lemmas" in self.given:
            pairs = pairs_in(self.given["lemmas"], read_lemmas)
            pairs = [(form, lemma) for form, lemma in pairs if " " not in form]
            forms = rules.fold([form for form, _ in pairs])
            lemmas = rules.fold(["_".join(lemma.split()) for _, lemma in pairs])
            first_lemmas = dict(zip(forms[::-1], lemmas[::-1], strict=True))
            lists["lemmas"] = as_list(map(" ".join, first_lemmas.items()))
        if "phrases" in self.given:
            lists["phrases"] = as_list(
                phrases_as_words(words_in(self.given["phrases"]), rules.settings)
            )
        return {key: value for key, value in lists.items() if value}
