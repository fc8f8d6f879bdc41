"""From the training input and the user's options to what is trained on, and how."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.classification import recipes
from semtools.classification.classifiers import CLASSIFIERS, Hyperparameters
from semtools.classification.dataset import (
    WORDS,
    Dataset,
    Schema,
    joined,
    table_dataset,
    table_schema,
    without_chance_duplicates,
)
from semtools.classification.features import (
    FEATURE_SETS,
    UNLABELLED_BLOCK,
    Block,
    Limits,
    NoFeaturesError,
    table_block,
)
from semtools.classification.held_text import HeldText
from semtools.classification.reading import read_dataset
from semtools.classification.terms import FAMILIES
from semtools.classification.training import TrainOptions
from semtools.classification.tuning import trial_losses
from semtools.classification.unlabelled import FEWEST_UNLABELLED, UnlabelledSpace
from semtools.classification.validation import labelled_rows
from semtools.errors import NoWordsError
from semtools.runtime.progress import Listener, counted, listening, note, some
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.table import Table
from semtools.text.labels import as_classes
from semtools.text.lexicon import Lexicon
from semtools.text.sampling import Sampling, sampled
from semtools.text.tokenizer import Text


@dataclass(frozen=True)
class Choices:
    """What the user has chosen. No feature sets leaves them to the input."""

    classifiers: list[str]
    feature_sets: list[str]
    limits: Limits
    hyperparameters: Hyperparameters
    sampling: Sampling | None = None
    is_open: bool = False

    @property
    def recipe_name(self) -> str | None:
        return next((name for name in self.feature_sets if name in recipes.RECIPE_NAMES), None)

    def fixed_blocks(self, classifier: str) -> list[Block]:
        """Empty if a recipe is to give them."""
        names = [] if self.recipe_name else self.feature_sets or CLASSIFIERS[classifier].features
        return [block for name in names for block in FEATURE_SETS[name]]

    def options(self, recipe: recipes.Recipe | None) -> TrainOptions:
        blocks: dict[str, Sequence[Block]] = {n: self.fixed_blocks(n) for n in self.classifiers}
        if not recipe:
            return TrainOptions(blocks, self.limits, self.hyperparameters)
        blocks = {name: fixed or recipe.blocks for name, fixed in blocks.items()}
        balanced = replace(
            self.hyperparameters, is_balanced=True, usual_cost=recipe.cost, loss=recipe.loss
        )
        return TrainOptions(blocks, self.limits, balanced, recipe)


@dataclass(frozen=True)
class Examples:
    schema: Schema
    dataset: Dataset
    # Those with a label.
    rows: Array
    labels: Array
    options: TrainOptions


def table_examples(table: Table, choices: Choices, unlabelled: Table | None) -> Examples:
    schema = table_schema(table)
    dataset = without_chance_duplicates(table_dataset(table, schema))
    dataset.documents.labels[:] = as_classes(dataset.documents.labels, schema.lang)
    rows, labels = labelled_rows(dataset.documents.labels)
    block = table_block(schema)
    blocks: dict[str, Sequence[Block]] = {name: [block] for name in choices.classifiers}
    options = TrainOptions(blocks, choices.limits, choices.hyperparameters)
    others = np.setdiff1d(np.arange(len(dataset)), rows)
    if len(others) or unlabelled:
        tables = [table.take(others)] * bool(len(others)) + ([unlabelled] if unlabelled else [])
        pool = joined(table_dataset(each, schema) for each in tables)
        options = _with_space(options, pool, block, labels)
    return Examples(schema, dataset, rows, labels, options)


def document_examples(
    text: Text, schema: Schema, choices: Choices, unlabelled: Text | None
) -> Examples:
    """The schema comes with the columns that the user has fixed, and is given the others."""
    held = HeldText.of(text)
    if not any(held.documents.labels):
        # Having no words at all is the deeper cause.
        deque(held.text(np.arange(len(held.documents))).tokens(forgetful=True), maxlen=0)
    held.documents.labels[:] = as_classes(held.documents.labels, schema.lang)
    rows, labels = labelled_rows(held.documents.labels)
    others = np.setdiff1d(np.arange(len(held.documents)), rows)
    texts = [held.text(others)] * bool(len(others)) + ([unlabelled] if unlabelled else [])
    are_books = recipes.are_books(held.sizes[rows])
    if choices.sampling:
        texts = [sampled(each, choices.sampling) for each in texts]
        held = HeldText.of(sampled(held.text(rows), choices.sampling))
        rows, labels = labelled_rows(held.documents.labels)
    recipe, sampling = None, None
    if not all(map(choices.fixed_blocks, choices.classifiers)):
        if recipes.are_books(held.sizes[rows]):
            sampling = Sampling(*[recipes.sample_words(held.sizes[rows])] * 2)
        recipe = _recipe(held, rows, labels, schema, choices, are_books, sampling)
    options = choices.options(recipe)
    sources = [block.source for blocks in options.blocks.values() for block in blocks]
    sources += [WORDS] + [UNLABELLED_BLOCK.source] * bool(texts)
    fixed, schema = set(schema.columns), _with_sources(schema, sources)
    dataset = _read([held.text(rows)], schema, fixed)
    if sampling:
        with listening(Listener()):
            samples = _read([sampled(held.text(rows), sampling, keep_short=True)], schema, fixed)
        dataset = replace(dataset, samples=samples)
    if texts:
        columns = {UNLABELLED_BLOCK.source: schema.columns[UNLABELLED_BLOCK.source]}
        with suppress(NoWordsError):
            pool = _read(texts, replace(schema, columns=columns))
            options = _with_space(options, pool, UNLABELLED_BLOCK, labels)
    return Examples(schema, dataset, np.arange(len(rows)), labels, options)


def _with_sources(schema: Schema, sources: Iterable[str]) -> Schema:
    new: dict[str, Lexicon | list[str]] = {s: Lexicon() if s in FAMILIES else [] for s in sources}
    return replace(schema, columns=new | schema.columns)


def _read(texts: list[Text], schema: Schema, fixed: Iterable[str] = ()) -> Dataset:
    """The documents, whose terms are added to the schema's, but for the `fixed` sources."""
    learning = schema.columns.keys() - fixed

    def parts() -> Iterator[Dataset]:
        for text in texts:
            yield from read_dataset(text, schema, MemoryBudget(0, SpillFile()), learning)

    return joined(parts())


def _recipe(
    held: HeldText,
    rows: Array,
    labels: Array,
    schema: Schema,
    choices: Choices,
    are_books: bool,
    sampling: Sampling | None,
) -> recipes.Recipe:
    """The one that was asked for, or else the one that does best on a sample of the documents."""
    classes, seed = np.unique(labels, return_inverse=True)[1], choices.hyperparameters.seed
    is_raw = not held.source.corpus.tokenized
    # The first is taken if they cannot be compared.
    verifies = choices.is_open and recipes.is_small(held.sizes[rows])
    names = ["verification", "content"] if verifies else ["content", "style"]
    names = ["books", "content"] if are_books else names
    candidates = [
        recipes.recipe_named(name, held.sizes[rows], classes.max() + 1, is_raw)
        for name in ([choices.recipe_name] if choices.recipe_name else names)
    ]
    if len(candidates) == 1:
        return candidates[0]
    sources = [block.source for each in candidates for block in each.blocks]
    svm = replace(choices, classifiers=["svm"])
    best = 0
    with listening(Listener()), suppress(NoWordsError):
        if sampling:
            held = HeldText.of(sampled(held.text(rows), sampling, keep_short=True))
            rows, labels = labelled_rows(held.documents.labels)
            classes = np.unique(labels, return_inverse=True)[1]
        tried = recipes.trial_rows(classes, held.sizes[rows], seed)
        dataset = _read([held.text(rows[tried])], _with_sources(schema, sources))
        tried_classes = np.unique(classes[tried], return_inverse=True)[1]
        has_probe = is_raw and "style" in names
        trials = [svm.options(each) for each in candidates + [recipes.SHAPES_ALONE] * has_probe]
        losses = trial_losses(trials, dataset, tried_classes)
        if has_probe:
            losses[names.index("style")] *= recipes.style_handicap(
                losses[-1], tried_classes.max() + 1, float(np.median(np.bincount(classes)))
            )
        best = int(np.argmin(losses[: len(names)] * [each.handicap for each in candidates]))
    recipe = candidates[best]
    cut = f", on samples of {sampling.size:,} words" if sampling else ""
    cost = choices.hyperparameters.cost or recipe.cost
    note(f"using {recipe}, --cost {cost:g} and balanced classes{cut}")
    return recipe


def _with_space(options: TrainOptions, pool: Dataset, block: Block, labels: Array) -> TrainOptions:
    """The options with a space of the unlabelled rows, if one can be made and put to the test."""
    if "svm" not in options.blocks:
        reason = "only svm learns from them"
    elif len(pool) < FEWEST_UNLABELLED:
        reason = "too few to learn from"
    elif np.median(np.unique(labels, return_counts=True)[1]) < 2:
        reason = "it takes two labelled rows a class to check that they help"
    else:
        reason = "they have too little in common"
        with suppress(NoFeaturesError):
            space = UnlabelledSpace.of(pool, block, options.hyperparameters.seed)
            return replace(options, space=space)
    left_out = counted(len(pool), "row")
    note(f"leaving out {left_out} without a label ({reason}): {some(pool.documents.ids)}")
    return options
