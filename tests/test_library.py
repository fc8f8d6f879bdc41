"""`import semtools`: the same answers as the commands, and no traces left."""

import inspect
import logging
import re
import sys
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from support import ROOT

import semtools
from semtools.cli.app import build
from semtools.cli.launch import COMMANDS

TEXTS = ["kedi süt içti", "köpek su içti", "kedi su içti", "köpek et yedi"]

# Each command line, and the call that must write the same bytes.
CALLS = {
    "sem-tokenize --stem lemma news": "tokenize(Path('news'), stem='lemma')",
    "sem-phrases -k 5 corpus.txt": "phrases(Path('corpus.txt'), top=5)",
    "sem-phrases --join corpus.txt": "phrases(lines, join=True)",
    "sem-cooc -w 2 corpus.txt": "cooc(lines, window=2)",
    "sem-tokenize corpus.txt | sem-cooc": "cooc(tokenize(lines))",
    "sem-cooc counts.npz counts.npz": "cooc([counts, counts])",
    "sem-embed -d 5 counts.npz": "embed(counts, dimensions=5)",
    "sem-embed -s space.npz news": "embed(Path('news'), space=space)",
    "sem-sim -s space.npz KEDİLER -k 3": "sim(space, 'KEDİLER', top=3)",
    "sem-sim -s counts.npz --vocab list.txt": "sim(counts, vocab=listed)",
    "sem-eval -s space.npz gold.tsv": "evaluate(Path('gold.tsv'), space=space)",
    "sem-cluster -k 4 space.npz": "cluster(space, clusters=4)",
    "sem-plot --format svg --vocab list.txt space.npz": "plot(space, format='svg', vocab=listed)",
    "sem-traj -s space.npz columns": "traj(Path('columns'), space=space, lengths=True)",
    "sem-classify train --test test": "classify(Path('train'), test=Path('test'))",
    "sem-convert --max-words 9 space.npz": "convert(space, max_words=9)",
    "sem-kwic -s space.npz kedi corpus.txt": "kwic('kedi', lines, space=space)",
    "sem-freq --keywords -k 3 news": "freq(Path('news'), keywords=True, top=3)",
}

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


def test_functions_write_what_the_commands_do_and_leave_no_trace(sh, sample):
    sh(f"cp -r {sample}/* .")
    sh.write("session.py", SESSION)
    sh(f"{sys.executable} session.py " + " ".join(f'"{call}"' for call in CALLS.values()))
    for number, command in enumerate(CALLS):
        command += " --lengths" * ("traj" in command)
        assert sh(command).raw == (sh.folder / f"{number}.mine").read_bytes(), command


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
        (lambda: semtools.cooc([["kedi", "süt"]]), "document 1 is a list"),
        (lambda: semtools.cooc([]), "no words"),
        (lambda: semtools.cooc([{"body": "kedi"}], text_field="essay"), "essay"),
        (lambda: semtools.embed(np.ones((3, 3))), "give one table"),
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
