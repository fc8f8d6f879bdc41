import gzip
import json
import socket
import subprocess
import sys
import textwrap
import time

import pytest
from support import as_lines, environment, random_documents

from semtools.formats.documents.file_parts import FilePart, line_spans
from semtools.formats.documents.folders import document_files
from semtools.formats.documents.options import ReadOptions

distributed = pytest.importorskip("distributed", reason="needs the `cluster` extra")

LOOPBACK = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
# Workers tell of each shard that they start. One that is told to hold stops at its second.
GATE = """
import itertools, os, pathlib, time
from semtools.api import dask_counting
from semtools.counting.contexts import count_text

numbers = itertools.count(1)

def gated(*arguments):
    number = next(numbers)
    pathlib.Path(f"started.{os.getpid()}.{number}").touch()
    while number > 1 and pathlib.Path(f"hold.{os.getpid()}").exists():
        time.sleep(0.05)
    return count_text(*arguments)

dask_counting.count_text = gated
"""


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.1)


@pytest.fixture
def cluster(sh):
    def start(*arguments):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        processes.append(
            subprocess.Popen(
                ["dask", *arguments, *LOOPBACK], cwd=sh.folder, env=environment(), **quiet
            )
        )

    processes, address_file = [], sh.folder / "scheduler.json"
    for seed in range(8):
        sh.write(f"texts/{'xy'[seed % 2]}/{seed}.txt", as_lines(random_documents(seed, words=90)))
    sh.write("gate.py", GATE)
    try:
        start("scheduler", "--port", "0", "--scheduler-file", address_file)
        wait_for(lambda: address_file.exists() and address_file.read_text().endswith("}"))
        address = json.loads(address_file.read_text())["address"]
        for _ in range(2):
            start(
                "worker",
                address,
                "--nthreads",
                "1",
                "--no-nanny",
                "--preload",
                "gate.py",
                "--local-directory",
                ".",
            )
        with distributed.Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def check_a_divided_file(sh, address):
    text = "\ufeff" + as_lines(random_documents(9, documents=300, words=90)).replace("w1", "ış")
    sh.write("one.txt", text)
    for options in ("", "--context sentence --encoding cp1254"):
        before = len(list(sh.folder.glob("started.*")))
        divided = sh(f"sem-cooc --cluster {address} {options} one.txt")
        assert len(list(sh.folder.glob("started.*"))) == before + 2
        assert divided.raw == sh(f"sem-cooc {options} one.txt").raw
    sh.write("one.txt", text.encode() * 50 + b"\xff")
    assert "one.txt, line 15001" in sh.fails(f"sem-cooc --cluster {address} --lang en one.txt")


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("size", [1, 7, 100])
def test_the_parts_of_a_file_hold_its_lines(sh, line_end, size):
    text = as_lines(random_documents(size)) + "\ufeffthe end"
    path = str(sh.write("a.txt", text.replace("\n", line_end)))
    spans = line_spans(*document_files([path]), ReadOptions(), size)
    lines = [line for span in spans for line in FilePart(path, "utf-8", span).lines() if line]
    assert len(spans) > 1 and lines == text.split("\n")


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(b"a b\n" * 99),
        ("a b\n" * 99).encode("utf-16"),
        "id,text\n" + '1,"a\nb"\n' * 99,
        "id\tlabel\ttokens[lang=en,stem=none]\n" + "1\t\ta b\n" * 99,
        textwrap.fill("The cat sat on the mat and looked at the door for hours. " * 99),
        "*** START OF THE PROJECT GUTENBERG EBOOK X ***\n" + "a b\n" * 99,
    ],
    ids=["gzip", "utf-16", "csv", "tokens", "wrapped", "book"],
)
def test_a_file_whose_lines_are_not_its_documents_stays_whole(sh, content):
    assert line_spans(*document_files([str(sh.write("a", content))]), ReadOptions(), 5) == []


def test_a_cluster_gives_the_bytes_of_a_local_run(sh, cluster):
    address, _ = cluster
    sh.write("texts/x/empty.txt", "")
    sh.write("vocab.txt", "w0 w1\nw2\nw80\n")
    for options in (
        "--min-count 3",
        "--weight harmonic --vocab vocab.txt",
        "--context document --unit line",
        "--columns classes",
    ):
        assert (
            sh(f"sem-cooc --cluster {address} {options} texts").raw
            == sh(f"sem-cooc {options} texts").raw
        )
    check_a_divided_file(sh, address)
    sh.write("texts/y/bad.txt", b"\xfd\xfe")
    assert "bad.txt, line 1" in sh.fails(f"sem-cooc --cluster {address} texts")


def test_killing_a_worker_changes_nothing(sh, cluster):
    address, (victim, _) = cluster
    sh.write(f"hold.{victim.pid}", "")
    command = ["sem-cooc", "--cluster", address, "texts", "-o", "counts.npz"]
    with subprocess.Popen(command, cwd=sh.folder, env=environment()) as run:
        # By now the victim holds one finished shard and is working on another.
        wait_for((sh.folder / f"started.{victim.pid}.2").exists)
        victim.kill()
        assert run.wait(timeout=300) == 0
    assert (sh.folder / "counts.npz").read_bytes() == sh("sem-cooc texts").raw


def test_an_unreachable_scheduler_is_one_line(sh):
    sh.write("a.txt", "a b")
    setup = "import semtools.api.dask_counting as dask; dask._CONNECT_SECONDS = 0.1"
    impatient = f"{sys.executable} -c \"{setup}; from semtools.cli.launch import run; run('cooc')\""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        result = sh(f"{impatient} --cluster 127.0.0.1:{reserved.getsockname()[1]} a.txt", status=1)
    assert len(result.notes) == 1 and "no Dask scheduler answers" in result.err
