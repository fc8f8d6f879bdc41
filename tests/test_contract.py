"""What every command promises at the process boundary."""

import gzip
import os
import random
import re
import shlex
import signal
import subprocess

import pytest
from support import environment, on_terminal

from semtools.cli.launch import COMMANDS

# For each command: its line with {} for the input, a good input, and one of the wrong kind.
USES = {
    "tokenize": ("{}", "corpus.txt", "space.npz"),
    "phrases": ("{}", "corpus.txt", "space.npz"),
    "cooc": ("{}", "corpus.txt", "space.npz"),
    "sim": ("-s {} -k 3", "space.npz", "corpus.txt"),
    "embed": ("{} -d 5", "counts.npz", "corpus.txt"),
    "traj": ("-s SAMPLE/space.npz {}", "corpus.txt", "counts.npz"),
    "classify": ("{} --labels SAMPLE/words.tsv --folds 3", "space.npz", "corpus.txt"),
    "cluster": ("{}", "space.npz", "corpus.txt"),
    "plot": ("{} --max-words 20", "space.npz", "corpus.txt"),
    "eval": ("-s SAMPLE/space.npz {}", "gold.tsv", "counts.npz"),
    "convert": ("{}", "space.npz", "corpus.txt"),
    "kwic": ("kedi {}", "corpus.txt", "space.npz"),
    "freq": ("{}", "corpus.txt", "space.npz"),
}

pytestmark = pytest.mark.parametrize("command", COMMANDS)


@pytest.fixture
def line(command, sample):
    template, good, _ = USES[command]
    return lambda path=sample / good: f"sem-{command} {template.format(path)}".replace(
        "SAMPLE", str(sample)
    )


@pytest.fixture
def out(command):
    return "out.svg" if command == "plot" else "out"


def test_bad_input_is_one_line_and_no_file(sh, command, sample, line, out):
    good = (sample / USES[command][1]).read_bytes()
    bad = {
        "empty": b"",
        "blank": b"\n \n",
        "binary": random.Random(0).randbytes(3000),
        "zeros": bytes(3000),
        "cut.gz": gzip.compress(good)[:-40],
        "cut.npz": (sample / "space.npz").read_bytes()[:-100],
        "wrong": (sample / USES[command][2]).read_bytes(),
    }
    for name, content in bad.items():
        sh.write(name, content)
    sh.write(out, "before")
    for name in [*bad, "missing"]:
        result = sh(f"{line(name)} -q -o {out}", status=None)
        assert result.status in (1, 2) and not result.raw, name
        assert len(result.notes) == 1 and result.notes[0].startswith(f"sem-{command}: "), name
    assert (sh.folder / out).read_text() == "before"
    assert {path.name for path in sh.folder.iterdir()} == {*bad, out}


def test_a_stage_that_fails_stops_the_next(sh, command, line):
    assert re.search("empty|no words|nothing", sh.fails(f"true | {line('-')}"))
    if command != "eval":
        is_text = USES[command][1] == "corpus.txt"
        first = "sem-tokenize --lang tr --stem lemma" if is_text else "sem-cooc --tsv"
        assert "cut off" in sh.fails(f"echo kedi elma | {first} | head -c -3 | {line('-')}")


def test_usage_errors_exit_with_2(sh, command):
    assert "--help" in sh.fails(f"sem-{command} --no-such-option", status=2)


def test_a_closed_pipe_is_silent(line):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        shlex.split(f"{line()} -q"), stdout=writer, stderr=subprocess.PIPE, env=environment()
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_full_disk_leaves_no_file(sh, line, out):
    assert "no space" in sh(f"{line()} -q > /dev/full", status=1).err
    sh(line())
    result = sh(f"ulimit -f 0; {line()} -q -o {out}", status=1)
    assert len(result.notes) == 1 and not list(sh.folder.iterdir())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_it_quietly(sh, line, out, number):
    os.mkfifo(sh.folder / "slow")
    arguments = shlex.split(f"{line('slow')} -q -o {out}")
    with (
        subprocess.Popen(
            arguments,
            cwd=sh.folder,
            stderr=subprocess.PIPE,
            env=environment(),
            preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
        ) as process,
        open(sh.folder / "slow", "wb"),
    ):
        process.send_signal(number)
        assert process.wait(timeout=60) == -number and process.stderr.read() == b""
    assert [path.name for path in sh.folder.iterdir()] == ["slow"]


def test_an_ascii_locale_changes_nothing(sh, command, sample, line):
    ascii_only = {"LC_ALL": "POSIX", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    sh.write("ığüş", (sample / USES[command][1]).read_bytes())
    assert sh(line("ığüş"), **ascii_only).raw == sh(line("ığüş")).raw
    assert sh(f"sem-{command} --help", **ascii_only).out == sh(f"sem-{command} --help").out


def test_a_terminal_gets_a_hint_or_something_readable(line):
    status, shown = on_terminal(shlex.split(line("-")))
    assert status == 2 and "no input" in shown
    status, shown = on_terminal(shlex.split(line()))
    assert status == 0 and shown.strip() and "\0" not in shown


def test_help_has_examples_and_imports_nothing_heavy(sh, command):
    result = sh(f"sem-{command} --help", PYTHONPROFILEIMPORTTIME="1")
    assert "Examples:" in result.out
    imported = {row.rpartition("|")[2].strip() for row in result.err.splitlines()}
    assert not imported & {"scipy", "sklearn", "matplotlib", "numba", "pyarrow", "rich", "llvmlite"}


def test_shell_completion_offers_options(sh, command):
    variable = f"_SEM_{command.upper()}_COMPLETE"
    asked = {variable: "complete_bash", "COMP_WORDS": f"sem-{command} --outp", "COMP_CWORD": "1"}
    assert sh(f"sem-{command}", **asked).out.split() == ["--output"]


def test_an_input_is_never_replaced(sh, command, sample, line):
    good = (sample / USES[command][1]).read_bytes()
    sh.write("mine", good)
    assert "replace an input" in sh.fails(f"{line('mine')} -o ./mine", status=2)
    assert (sh.folder / "mine").read_bytes() == good
