"""Running the real commands and reading what they write, without any of semtools' own readers."""

import csv
import io
import json
import os
import random
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import scipy.sparse

ROOT = Path(__file__).resolve().parent.parent
csv.field_size_limit(2**31 - 1)


def environment(**more):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return {**os.environ, "PATH": path, **more}


@dataclass
class Result:
    status: int
    raw: bytes
    err: str

    @property
    def out(self):
        return self.raw.decode()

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
        asides = sum(name in ("label", "group", "length", "idf") for name in self.header[1:4])
        values = np.array([row[1 + asides :] for row in self.rows], float)
        return [row[0] for row in self.rows], values

    @cached_property
    def _cells(self):
        return list(csv.reader(io.StringIO(self.out, newline=""), "excel-tab"))


class Shell:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, command, stdin="", status=0, **variables):
        """Run a bash command line, which must end with this status (None for any)."""
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            cwd=self.folder,
            env=environment(**variables),
            timeout=600,
        )
        result = Result(done.returncode, done.stdout, done.stderr.decode(errors="replace"))
        assert "Traceback" not in result.err and "internal error" not in result.err, result.err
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
        return rows, columns, scipy.sparse.load_npz(self.folder / name).toarray()


def random_documents(seed, documents=30, words=25, longest=20):
    """Lists of words with Zipf-like frequencies."""
    rng = random.Random(seed)
    vocabulary = [f"w{number}" for number in range(words)]
    weights = [1 / (rank + 2) for rank in range(words)]
    return [rng.choices(vocabulary, weights, k=rng.randint(1, longest)) for _ in range(documents)]


def as_lines(documents):
    return "".join(" ".join(words) + "\n" for words in documents)
