"""Models as NPZ. docs/models.md specifies the format, which stays readable for ever."""

from dataclasses import fields, replace
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.classification import fitted, linear
from semtools.classification.calibration import Calibration
from semtools.classification.dataset import COUNTS, TABLE, WORDS, Schema
from semtools.classification.duplicates import HASHES, Originals
from semtools.classification.encoders import Encoder
from semtools.classification.familiarity import Familiarity
from semtools.classification.fitted import expect
from semtools.classification.model import Baselines, Model, Threshold
from semtools.classification.reading import SPACE_SOURCES
from semtools.classification.terms import FAMILIES
from semtools.formats.detection import NPZ
from semtools.formats.streams.archive import Archive, json_array, write_archive
from semtools.formats.streams.sinks import Sink
from semtools.formats.streams.sources import Source
from semtools.table import Table
from semtools.text.lexicon import Lexicon

MODEL_VERSION = 3
_FITTED_TYPES: dict[str, type] = {
    "linear": linear.Linear,
    "logistic": linear.Logistic,
    "sparse-linear": linear.SparseLinear,
    "sparse-logistic": linear.SparseLogistic,
    "gaussians": fitted.Gaussians,
    "steps": fitted.Steps,
    "neighbours": fitted.Neighbours,
    "trees": fitted.Trees,
    "delta": fitted.Delta,
    "cosine-delta": fitted.CosineDelta,
}
_TERM_FORMS = {"log", "half-log", "count", "share", "profile"}
_DENSE_FORMS = {"value", "unit-value"}
_STEPS = ("terms", "weights", "vectors", "mean", "scale")


def write_model(sink: Sink, model: Model) -> None:
    schema = model.schema
    arrays = {"classes": json_array(model.classes), "class_sizes": model.baselines.sizes}
    used = _used_columns(model)
    for source, columns in used.items():
        arrays[f"columns_{source}"] = json_array(schema.names(source, columns))
    for number, encoder in enumerate(model.encoders):
        steps = {step: getattr(encoder, step) for step in _STEPS}
        if encoder.terms is not None:
            steps["terms"] = np.searchsorted(used[encoder.source], encoder.terms).astype(np.int32)
        arrays |= {f"block{number}_{k}": array for k, array in steps.items() if array is not None}
    arrays |= _rule_arrays("rule", model.fitted)
    if model.baselines.by_length:
        arrays |= _rule_arrays("length", model.baselines.by_length)
    if model.contrasts:
        arrays |= _rule_arrays("contrasts", model.contrasts)
    if model.threshold:
        arrays |= _rule_arrays("threshold", model.threshold)
    if model.familiarity:
        known = np.searchsorted(used[WORDS], model.familiarity.words.kept_terms)
        arrays["known_words"] = known.astype(np.int32)
    if model.digests is not None:
        arrays["digests"] = np.unique(model.digests)
    if model.originals:
        arrays |= _rule_arrays("original", model.originals)
    if space := schema.space:
        arrays["space_words"], arrays["space_axes"] = map(json_array, (space.rows, space.columns))
        arrays["space_vectors"] = space.dense(np.float32)
        arrays |= (
            {"space_idf": space.row_statistics["idf"]} if "idf" in space.row_statistics else {}
        )
    about = {
        "kind": "model",
        "model": MODEL_VERSION,
        "settings": dict(schema.settings),
        "whole_files": schema.whole_files,
        "classifier": model.classifier,
        "rule": _type_name(model.fitted),
        "blocks": [
            {key: getattr(e, key) for key in ("source", "form", "gain", "lead", "sample")}
            for e in model.encoders
        ],
        "plain_layout": schema.plain_layout,
        "recipe": model.recipe,
        "calibration": model.calibration and vars(model.calibration),
        "short_length": model.familiarity and model.familiarity.short_length,
        "known_share": model.familiarity and model.familiarity.least_share,
        "contrasts": model.contrasts and _type_name(model.contrasts),
    }
    write_archive(sink, about, arrays)


def _type_name(classifier: object) -> str:
    return next(name for name, kind in _FITTED_TYPES.items() if type(classifier) is kind)


def _used_columns(model: Model) -> dict[str, Array]:
    used: dict[str, Array] = {}
    for encoder in model.encoders + ([model.familiarity.words] if model.familiarity else []):
        columns = np.arange(encoder.width) if encoder.terms is None else encoder.terms
        used[encoder.source] = np.union1d(columns, used.get(encoder.source, columns[:0]))
    return used


def _rule_arrays(prefix: str, rule: Any) -> dict[str, Array]:
    return {f"{prefix}_{field.name}": getattr(rule, field.name) for field in fields(rule)}


def read_model(source: Source) -> Model:
    """Kernels trust a model, so every shape and index is checked here."""
    archive = Archive(source) if NPZ.test(source) else None
    if not archive or archive.about.get("kind") != "model":
        raise source.error("this is not a model; make one with sem-classify --save")
    about = archive.about
    with archive.checked():
        sources = list(dict.fromkeys(block["source"] for block in about["blocks"]))
        sources += [WORDS] * ("known_words" in archive and WORDS not in sources)
        is_known = set(sources) <= {*FAMILIES, *SPACE_SOURCES, TABLE, COUNTS}
        if about["model"] > MODEL_VERSION or not is_known or about["rule"] not in _FITTED_TYPES:
            raise source.error("a newer semtools wrote this model; upgrade to read it")
        classes, sizes = archive.strings("classes"), archive.array("class_sizes")
        expect(sizes, len(classes), below=2**62, positive=True)
        schema = _schema(archive, sources)
        encoders = [_encoder(archive, number, schema) for number in range(len(about["blocks"]))]
        if not classes or not encoders or (schema.is_for_tables and len(sources) > 1):
            raise ValueError("it lacks classes or features")
        width = sum(encoder.width for encoder in encoders)
        rule = _rule(archive, "rule", about["rule"], width, len(classes))
        has_length = "length_means" in archive
        by_length = _rule(archive, "length", "gaussians", 1, len(classes)) if has_length else None
        baselines = Baselines(sizes, by_length)
        model = Model(str(about["classifier"]), classes, schema, encoders, rule, baselines)
        return model if about["model"] == 1 else _with_later_parts(archive, model, width)


def _with_later_parts(archive: Archive, model: Model, width: int) -> Model:
    """The model with what version 1 did not hold."""
    about, familiarity, digests, contrasts = archive.about, None, None, None
    calibration = about["calibration"] and Calibration(**about["calibration"])
    share, short_length = about["known_share"], about["short_length"]
    numbers = [share or 0, short_length or 0, *vars(calibration or Calibration()).values()]
    if not np.isfinite(numbers).all() or (calibration and calibration.deviation <= 0):
        raise ValueError("a number is out of range")
    if share is not None:
        known = archive.array("known_words")
        expect(known, known.size, below=len(model.schema.columns[WORDS]))
        familiarity = Familiarity(Encoder(WORDS, "share", terms=known), share, float(short_length))
    if "digests" in archive:
        digests = archive.array("digests").astype(np.uint64, casting="equiv").ravel()
    if "original_signatures" in archive:
        signatures = archive.array("original_signatures").astype(np.uint32, casting="equiv")
        expect(
            lengths := archive.array("original_lengths"), sum(model.baselines.sizes), below=2**62
        )
        model = replace(
            model, originals=Originals(signatures.reshape(len(lengths), HASHES), lengths)
        )
    if about["contrasts"] in ("linear", "sparse-linear"):
        contrasts = _rule(archive, "contrasts", about["contrasts"], width, len(model.classes))
    if "threshold_leads" in archive:
        threshold = Threshold(archive.array("threshold_lengths"), archive.array("threshold_leads"))
        expect(threshold.leads, threshold.leads.size or -1)
        expect(threshold.lengths, threshold.leads.size)
        if (np.diff(threshold.lengths, prepend=0) < 0).any() or len(model.classes) < 2:
            raise ValueError("its threshold is impossible")
        model = replace(model, threshold=threshold)
    return replace(
        model,
        recipe=str(about["recipe"]),
        calibration=calibration or None,
        familiarity=familiarity,
        digests=digests,
        contrasts=contrasts,
    )


def _schema(archive: Archive, sources: list[str]) -> Schema:
    columns: dict[str, Lexicon | list[str]] = {}
    for source in sources:
        names = archive.strings(f"columns_{source}")
        columns[source] = Lexicon(names) if source in FAMILIES else names
        if not 0 < len(columns[source]) == len(names):
            raise ValueError(f"its {source} are missing or repeated")
    space = None
    if not SPACE_SOURCES.keys().isdisjoint(sources):
        words, axes = archive.strings("space_words"), archive.strings("space_axes")
        expect(vectors := archive.array("space_vectors"), len(words) or -1, len(axes) or -1)
        space = Table("space", vectors, words, axes)
        if "space_idf" in archive:
            space.row_statistics["idf"] = archive.array("space_idf")
            expect(space.row_statistics["idf"], len(words))
    settings = {key: str(value) for key, value in archive.about["settings"].items()}
    return Schema(
        settings,
        columns,
        bool(archive.about["whole_files"]),
        space,
        bool(archive.about.get("plain_layout")),
    )


def _encoder(archive: Archive, number: int, schema: Schema) -> Encoder:
    block = archive.about["blocks"][number]
    source, form, gain = block["source"], block["form"], float(block["gain"])
    names = {step: f"block{number}_{step}" for step in _STEPS}
    steps = {step: archive.array(name) for step, name in names.items() if name in archive}
    lead, sample = (float(block.get(key, 0)) for key in ("lead", "sample"))
    forms = {"log"} if source == COUNTS else _TERM_FORMS if source in FAMILIES else _DENSE_FORMS
    if (
        form not in forms
        or not 0 < gain < 1e6
        or not 0 <= lead < 1e6
        or not (form == "profile") <= sample < 1e12
    ):
        raise ValueError("a block of features has an impossible form")
    width = len(schema.columns[source])
    if form not in _DENSE_FORMS:
        expect(steps["terms"], steps["terms"].size, below=width)
        width = steps["terms"].size
    elif steps.keys() != {"mean", "scale"}:
        raise ValueError("a block of features has the wrong steps")
    if "weights" in steps:
        expect(steps["weights"], width)
    if "vectors" in steps:
        expect(steps["vectors"], width, width := steps["scale"].size)
    if not steps.keys().isdisjoint({"mean", "scale"}):
        expect(steps["mean"], width)
        expect(steps["scale"], width)
    return Encoder(source, form, gain, lead=lead, sample=sample, **steps)


def _rule(archive: Archive, prefix: str, name: str, width: int, classes: int) -> Any:
    kind: Any = _FITTED_TYPES[name]
    rule = kind(*(archive.array(f"{prefix}_{field.name}") for field in fields(kind)))
    rule.check(width, classes)
    return rule
