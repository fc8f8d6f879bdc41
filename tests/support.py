"""Running the real commands and reading what they write, without any of semtools' own readers."""

import atexit
import contextlib
import csv
import io
import json
import os
import pty
import random
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from semtools.cli.launch import COMMANDS

ROOT = Path(__file__).resolve().parent.parent
csv.field_size_limit(2**31 - 1)

# What a fork cannot imitate: limits, signals, closed files, and variables read at start-up.
NEEDS_A_NEW_PROCESS = re.compile(
    r"\b(ulimit|kill|timeout|taskset|trap|script)\s|[<>]&-"
    r"|\b(PYTHON|LC_|LANG|NUMBA_(?!DISABLE_JIT)|XDG_|HOME|OMP_|OPENBLAS_|MPL)\w*="
)
ONCE_A_MACHINE = re.compile(r"for this machine, once$|; later runs start at once$")


def environment(**more):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, **more}


@cache
def forked_commands():
    """A folder of stand-ins for the commands, which start in a tenth of the time."""
    folder, scripts = Path(tempfile.mkdtemp(prefix="sem-")), Path(__file__).with_name("warm")
    address = str(folder / "socket")
    server = subprocess.Popen(
        [sys.executable, scripts / "server.py", address],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment(),
    )
    atexit.register(shutil.rmtree, folder)
    atexit.register(server.communicate)
    client = shlex.join([sys.executable, "-IS", str(scripts / "client.py"), address])
    for command in COMMANDS:
        (folder / f"sem-{command}").write_text(f'#!/bin/sh\nexec {client} {command} "$@"\n')
        (folder / f"sem-{command}").chmod(0o755)
    assert server.stdout.readline() == b"ready\n"
    return folder


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

    @property
    def notes(self):
        """The lines of `err`, but those that only the first test to need a cached file sees."""
        return [line for line in self.err.splitlines() if not ONCE_A_MACHINE.search(line)]

    @cached_property
    def header(self):
        """Column names without their settings."""
        return [name.partition("[")[0] for name in self._cells[0]]

    @property
    def rows(self):
        return self._cells[1:]

    @property
    def records(self):
        return [dict(zip(self.header, row, strict=True)) for row in self.rows]

    @property
    def cells(self):
        """A sparse table as {(word1, word2): value}, without zeros."""
        return {(a, b): float(value) for a, b, value, *_ in self.rows if float(value)}

    @property
    def dense(self):
        """A dense table as (row names, values)."""
        extra = sum(name in ("label", "group", "length", "idf") for name in self.header[1:4])
        values = np.array([row[1 + extra :] for row in self.rows], float)
        return [row[0] for row in self.rows], values

    @cached_property
    def _cells(self):
        return list(csv.reader(io.StringIO(self.out, newline=""), "excel-tab"))


class Shell:
    """Runs command lines in bash. The commands in them are forks of a warm process (see warm/)."""

    def __init__(self, folder, forks=True):
        self.folder, self.forks = folder, forks

    @property
    def fresh(self):
        """The same, but every command is a new process, with a hash seed of its own."""
        return Shell(self.folder, forks=False)

    def __call__(self, command, stdin="", status=0, **variables):
        """Run a bash command line, which must end with this status (None for any)."""
        env = environment(**variables)
        if self.forks and not NEEDS_A_NEW_PROCESS.search("= ".join([*variables, command])):
            env["PATH"] = f"{forked_commands()}{os.pathsep}{env['PATH']}"
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.folder,
            env=env,
            timeout=600,
        )
        result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
        assert "Traceback" not in result.err and "internal error" not in result.err, result.err
        assert "cannot load compiled code" not in result.err, result.err
        assert status in (None, result.status), f"exit {result.status}: {result.err}"
        return result

    def fails(self, command, stdin="", status=1):
        """The error line of a command that must fail and write nothing."""
        result = self(command, stdin, status)
        assert not result.raw
        line = result.err.splitlines()[-1]
        assert line.startswith("sem-")
        return line

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, name):
        """An NPZ table as (row names, column names, dense values), by numpy and scipy alone."""
        with np.load(self.folder / name) as arrays:
            rows, columns = (json.loads(arrays[key].tobytes()) for key in ("rows", "columns"))
            if "values" in arrays:
                return rows, columns, arrays["values"]
        import scipy.sparse

        return rows, columns, scipy.sparse.load_npz(self.folder / name).toarray()


def random_documents(seed, documents=30, words=25, longest=20):
    """Lists of words with Zipf-like frequencies."""
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(words)]
    weights = [1 / (rank + 2) for rank in range(words)]
    return [rng.choices(vocabulary, weights, k=rng.randint(1, longest)) for _ in range(documents)]


def as_lines(documents):
    return "".join(" ".join(words) + "\n" for words in documents)


def on_terminal(arguments):
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=environment(COLUMNS="120")
    ) as process:
        os.close(theirs)
        shown, deadline = b"", time.monotonic() + 120
        with contextlib.suppress(OSError):
            while (chunk := os.read(ours, 65536)) and time.monotonic() < deadline:
                shown += chunk
    os.close(ours)
    return process.returncode, shown.decode()
