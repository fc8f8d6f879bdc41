"""`import semtools`: the same answers as the commands, and no traces left."""

import gzip
import inspect
import logging
import re
import sys
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import ROOT

import semtools
from semtools.cli.app import build
from semtools.cli.launch import COMMANDS

TEXTS = ["kedi süt içti", "köpek su içti", "kedi su içti", "köpek et yedi"]

CALLS = [
    "tokenize(Path('news'), stem='lemma')",
    "phrases(lines, join=True)",
    "cooc(tokenize(lines))",
    "cooc([counts, counts])",
    "embed(counts, dimensions=5)",
    "embed(Path('news'), space=space)",
    "sim(space, 'KEDİLER', top=3)",
    "sim(counts, vocab=listed)",
    "evaluate(Path('gold.tsv'), space=space)",
    "cluster(space, clusters=4)",
    "plot(space, format='svg', vocab=listed)",
    "traj(Path('columns'), space=space)",
    "classify(Path('train'), test=Path('test'))",
    "convert(space, max_words=9)",
    "kwic('kedi', lines, space=space)",
    "freq(Path('news'), keywords=True, top=3)",
]

SESSION = """
import csv, logging, os, random, signal, sys, threading, warnings
from pathlib import Path
import matplotlib, numpy as np, scipy.linalg, sklearn.cluster, threadpoolctl

def state():
    pools = {p["filepath"]: p["num_threads"] for p in threadpoolctl.threadpool_info()}
    return [
        dict(os.environ), os.getcwd(), csv.field_size_limit(), logging.root.manager.disable,
        logging.root.handlers[:], random.getstate(), np.random.get_state()[1].tolist(), np.geterr(),
        signal.getsignal(signal.SIGINT), sys.getswitchinterval(), warnings.filters[:], pools,
        repr(dict.items(matplotlib.rcParams)), threading.enumerate(),
    ]

def contents():
    tables = [(t.to_numpy().tobytes(), t.rows[:], t.stored_settings) for t in (counts, space)]
    return [lines[:], listed[:], tables]

before = state()
from semtools import *
counts, space = load("counts.npz"), load("space.npz")
lines, listed = (Path(name).read_text().splitlines() for name in ("corpus.txt", "list.txt"))
arguments = contents()
for number, call in enumerate(sys.argv[1:]):
    save(eval(call[:-1] + ", jobs=2)"), f"{number}.mine")
    changed = [(a, b) for a, b in zip(before, state()) if a != b]
    assert not changed and contents() == arguments, (call, changed)
for failing in ("cooc(['a b c'] * 500_000 + [3])", "kwic('a', ['a b'] * 500_000, top=1).nothing"):
    try:
        eval(failing)
    except (UsageError, AttributeError):
        assert state() == before, failing
"""


def test_functions_leave_no_trace(sh, sample):
    sh(f"cp -r {sample}/* .")
    sh.write("session.py", SESSION)
    sh(f"{sys.executable} session.py " + " ".join(f'"{call}"' for call in CALLS))
    assert len(list(sh.folder.glob("*.mine"))) == len(CALLS)


TABLES = ["npz", "tsv", "csv", "tsv.gz", "vec", "bin", "mtx", "arff", "out"]
REPORTS = ["tsv", "csv"]
# Each command line, its call, and the extensions under which both are saved.
SAVED = {
    "tokenize news": ("tokenize(Path('news'))", ["tsv"]),
    "tokenize --plain news": ("tokenize(Path('news'), plain=True)", ["txt"]),
    "kwic kedi news": ("kwic('kedi', Path('news'))", REPORTS),
    "freq news": ("freq(Path('news'))", REPORTS),
    "freq --table columns": ("freq(Path('columns'), table=True)", ["npz", "tsv", "arff"]),
    "phrases --stem prefix news": ("phrases(Path('news'), stem='prefix')", REPORTS),
    "phrases --join news": ("phrases(Path('news'), join=True)", ["tsv"]),
    "cooc corpus.txt": ("cooc(Path('corpus.txt').read_text().splitlines())", ["npz"]),
    "cooc counts.npz counts.npz": ("cooc([semtools.load('counts.npz')] * 2)", ["npz"]),
    "cooc --vocab list.txt news": ("cooc(Path('news'), vocab='list.txt')", TABLES),
    "embed -d 3 counts.npz": ("embed('counts.npz', dimensions=3)", TABLES),
    "embed -s space.npz news": ("embed(Path('news'), space='space.npz')", ["npz", "tsv"]),
    "sim -s space.npz -k 2": ("sim('space.npz', top=2)", REPORTS),
    "sim -s space.npz": ("sim('space.npz')", ["tsv", "out"]),
    "sim -s counts.npz --measure llr": ("sim('counts.npz', measure='llr')", ["tsv", "npz"]),
    "eval -s space.npz gold.tsv": ("evaluate('gold.tsv', space='space.npz')", REPORTS),
    "cluster -k 3 space.npz": ("cluster('space.npz', clusters=3)", REPORTS),
    "traj -s space.npz columns": ("traj(Path('columns'), space='space.npz')", ["tsv", "npz"]),
    "classify train --test test": ("classify(Path('train'), test=Path('test'))", REPORTS),
    "convert counts.npz": ("convert('counts.npz')", ["npz", "tsv", "out", "bin"]),
    "plot --projection pca space.npz": ("plot('space.npz', projection='pca')", ["txt", "csv"]),
    "plot --vocab list.txt space.npz": ("plot('space.npz', vocab='list.txt')", ["svg", "png"]),
}
# There the name decides what is made, which a finished result cannot know.
NOT_BY_SAVE = [("convert", "out"), ("convert", "bin"), ("plot", "txt"), ("plot", "csv")]


@pytest.mark.parametrize("command", SAVED)
def test_output_and_save_write_the_commands_bytes(sh, sample, monkeypatch, command):
    monkeypatch.chdir(sample)
    call, suffixes = SAVED[command]
    for suffix in suffixes:
        paths = [sh.folder / f"{way}.{suffix}" for way in ("command", "output", "save")]
        sh(f"cd {sample} && sem-{command} -o {paths[0]}")
        names = {"semtools": semtools, "Path": Path, "paths": paths}
        result = eval(f"semtools.{call[:-1]}, output=paths[1])", names)
        if (command.split()[0], suffix) in NOT_BY_SAVE:
            paths.pop()
        else:
            semtools.save(result, paths[2])
        read = gzip.decompress if suffix.endswith("gz") else bytes
        assert len({read(path.read_bytes()) for path in paths}) == 1, suffix


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_a_keyword(command):
    function = import_module(f"semtools.cli.{command}").FUNCTION
    assert function is getattr(semtools, command.replace("eval", "evaluate"))
    options = {each.name for each in build(command).params if not each.name.endswith("completion")}
    keywords = set(inspect.signature(function).parameters)
    assert options - keywords <= {"tsv", "npz", "version"} and keywords - options <= {
        "to",
        "screen",
    }


def test_importing_is_instant_and_typed(sh):
    loaded = sh(f"{sys.executable} -c 'import sys, semtools; print(*sys.modules)'").out.split()
    assert "numpy" not in loaded and [name for name in loaded if "semtools" in name] == ["semtools"]
    stub = (ROOT / "semtools" / "__init__.pyi").read_text()
    assert set(re.findall(r" as (\w+)", stub)) == set(semtools.__all__)


def test_tables_convert():
    counts = semtools.cooc(["a b a", "b c"], window=1)
    expected = [[0, 2, 0], [2, 0, 1], [0, 1, 0]]
    assert counts.rows == counts.columns == ["a", "b", "c"]
    assert counts.to_numpy().tolist() == counts.to_scipy().toarray().tolist() == expected
    assert counts.to_pandas().loc["b", "c"] == 1


def test_reports_convert_and_print_briefly():
    report = semtools.sim(semtools.cooc(["<b> a b a"], pretokenized=True), "a", measure="count")
    assert report.columns[:3] == ["query", "word", "score"] and report.rows[0][:3] == (
        "a",
        "<b>",
        2,
    )
    assert report.to_pandas()["word"].tolist() == report["word"].tolist() == ["<b>", "b"]
    assert "&lt;b&gt;" in report._repr_html_() and "<b>" not in report._repr_html_()
    long = semtools.freq([f"w{number}" for number in range(500)])
    assert len(repr(long).splitlines()) == 12 and "500 rows" in repr(long)


def test_documents_can_be_read_again():
    tokens = semtools.tokenize(iter(TEXTS), stem="lemma")
    assert tokens.rows[0] == ("1", "", "", "kedi süt iç")
    first, second = semtools.cooc(tokens), semtools.cooc(tokens)
    assert first.rows == second.rows and first.settings["stem"] == "lemma"
    assert np.array_equal(first.to_numpy(), second.to_numpy())


def test_records_and_data_frames_are_documents():
    frame = pd.DataFrame({"Body": [*TEXTS, None], "kind": list("cdcdd")})
    tokens = semtools.tokenize(frame, text_field="Body", label_field="kind")
    assert [row[1::2] for row in tokens] == [*zip("cdcdd", [*TEXTS, ""], strict=True)]
    assert semtools.tokenize(frame["Body"])["tokens"].tolist() == [*TEXTS, ""]


def test_a_model_goes_through_load_and_save(tmp_path):
    semtools.classify(TEXTS, labels=list("cdcd"), folds=0, save=tmp_path / "first.npz")
    model = semtools.load(tmp_path / "first.npz")
    semtools.save(model, tmp_path / "second.npz")
    for each in (model, tmp_path / "second.npz"):
        assert semtools.classify(["kedi", "köpek"], model=each)["predicted"].tolist() == ["c", "d"]


def test_a_loaded_file_may_be_overwritten(sh):
    script = (
        "import semtools, random\n"
        "words = [f'w{n}' for n in random.Random(0).choices(range(400), k=50_000)]\n"
        "semtools.cooc(' '.join(words), output='counts.npz')\n"
        "counts = semtools.load('counts.npz')\n"
        "open('counts.npz', 'w').close()\n"
        "semtools.save(counts, 'counts.npz')\n"
        "print(semtools.load('counts.npz').to_numpy().sum())\n"
    )
    assert sh(f"{sys.executable} -", script).out == f"{10 * 50_000 - 30}\n"


def test_notes_are_logged(caplog):
    space = semtools.embed(semtools.cooc(TEXTS), dimensions=2)
    with caplog.at_level(logging.INFO, "semtools"):
        caplog.clear()
        assert len(semtools.sim(space, ["kedi", "zebra"], top=2, quiet=True)) == 2
        assert not caplog.text
        semtools.sim(space, ["kedi", "zebra"], top=2)
    assert "zebra" in caplog.text


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: semtools.cooc(TEXTS, window=0), "--window 0 is out of range"),
        (lambda: semtools.cooc(TEXTS, window=2.5), "a whole number"),
        (lambda: semtools.cooc(TEXTS, context="near"), "choose from window"),
        (lambda: semtools.cooc([["kedi", 3]]), "document 1 is a list"),
        (lambda: semtools.cooc([]), "no words"),
        (lambda: semtools.cooc([{"body": "kedi"}], text_field="essay"), "essay"),
        (lambda: semtools.embed(np.ones(3)), "give one table"),
        (lambda: semtools.cluster(np.full((3, 3), np.nan)), "the matrix: row '1'"),
        (lambda: semtools.cluster(pd.DataFrame({"x": [1, None], "y": 2})), "^the data frame: row"),
        (lambda: semtools.cluster(pd.DataFrame()), "the data frame is empty"),
        (lambda: semtools.cluster(np.eye(3), labels=["a", "b"]), "2 labels for 3 rows"),
        (lambda: semtools.cooc(TEXTS, to="tsv"), "only with --output"),
        (lambda: semtools.sim(semtools.cooc(TEXTS), "zebra"), "not found"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(semtools.SemError, match=cause):
        call()


def test_a_misspelt_keyword_is_an_error():
    with pytest.raises(TypeError, match="stemm"):
        semtools.cooc(TEXTS, stemm="lemma")


def test_a_files_name_as_a_string_is_pointed_out(caplog):
    semtools.freq(__file__)
    assert "give Path(" in caplog.text


def test_a_list_of_words_taken_for_documents_is_noted(caplog):
    caplog.set_level("INFO")
    semtools.cooc([["a", "b"]] * 100)
    assert "single words" not in caplog.text
    semtools.cooc(["a", "b"] * 50 + ["a b"])
    assert "single words" in caplog.text
