"""A command destroys nothing unasked, names its formats truly, and passes its failure on."""

import os
import select
import signal
import subprocess
import sys

import pytest
from support import environment
from test_contract import on_terminal

import semtools
from semtools.errors import SemError
from semtools.formats.streams.header import FAILURE_MARK
from semtools.formats.streams.sources import Source

TEXT = "label\ttext\nx\ta b c a\ny\tc d e d\nx\tb a c\ny\te d c e\n"


@pytest.fixture
def files(sh):
    """Makes some inputs, and checks after the test that nothing has happened to them."""
    sh.write("a.tsv", TEXT)
    sh.write("dir/one.txt", "a b c")
    sh.write("dir/two.txt", "c d")
    counts = semtools.cooc(sh.folder / "a.tsv", output=sh.folder / "k.npz")
    semtools.embed(counts, dimensions=2, output=sh.folder / "s.npz")
    sh("ln -s a.tsv link; ln a.tsv hard")
    before = {path: path.read_bytes() for path in sh.folder.rglob("*") if path.is_file()}
    yield
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sem-tokenize -o a.tsv < a.tsv", "would replace an input"),
        ("sem-tokenize link -o hard", "would replace an input"),
        ("sem-tokenize dir -o dir/two.txt", "would replace an input"),
        ("SEM_SPACE=s.npz sem-embed -s s.npz a.tsv -o s.npz", "would replace an input"),
        ("SEM_SPACE=s.npz sem-sim -o s.npz", "would replace an input"),
        ("sem-cooc a.tsv --vocab dir/one.txt -o dir/one.txt", "would replace an input"),
        ("sem-convert k.npz --max-words 3 -o k.npz", "would replace an input"),
        ("sem-cooc k.npz --max-words 3 -o k.npz", "would replace an input"),
        ("sem-cooc k.npz a.tsv --min-count 3 -o k.npz", "would replace an input"),
        ("sem-cooc k.npz a.tsv --tsv -o k.npz", "would replace an input"),
        ("sem-tokenize a.tsv >> a.tsv", "both an input and where the output goes"),
        ("sem-tokenize dir >> dir/one.txt", "both an input and where the output goes"),
        ("sem-classify a.tsv --save x -o ./x", "are the same file"),
        ("sem-classify a.tsv --save x > x", "are the same file"),
        ("sem-phrases a.tsv --join --save x -o x", "are the same file"),
    ],
)
def test_no_file_is_both_read_and_written_or_written_twice(sh, files, line, cause):
    assert cause in sh.fails(line, status=2)


def test_counts_may_be_updated_in_place(sh):
    sh.write("new.txt", "a b")
    sh("sem-cooc new.txt -o k.npz; sem-cooc k.npz new.txt -o k.npz")
    assert sh("sem-convert k.npz").cells == {("a", "b"): 2, ("b", "a"): 2}


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/dev/fd/3 3>&1"])
def test_a_named_descriptor_is_appended_to(sh, name):
    log = sh.write("log", "before\n")
    sh(f"{{ sem-tokenize --plain -o {name}; }} >> log", "A b")
    assert log.read_text() == "before\na b\n"


def test_a_folders_new_output_is_not_among_its_inputs(sh, files):
    sh("sem-tokenize --plain dir > dir/z.txt 2> dir/log")
    assert (sh.folder / "dir/z.txt").read_text() == "a b c\nc d\n"


def test_a_file_that_grows_as_it_is_read_is_refused(tmp_path):
    (path := tmp_path / "a.txt").write_text("a b\n" * 50_000)
    with (
        Source(str(path)) as source,
        open(path, "ab", 0) as file,
        pytest.raises(SemError, match="still being written"),
    ):
        for chunk in source.chunks():
            file.write(chunk)


def test_the_projectors_names_replace_only_an_earlier_pairs(sh, files):
    mine = sh.write("v_metadata.tsv", "mine")
    line = "sem-convert s.npz --to projector -o v.tsv"
    assert "would replace v_metadata.tsv" in sh.fails(line) and mine.read_text() == "mine"
    sh(f"rm v_metadata.tsv; {line}; {line}")
    assert "would replace an input" in sh.fails(f"{line} --vocab v_metadata.tsv", status=2)


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("-o dir", "is a folder"),
        ("-o nowhere/x", "no folder nowhere"),
        ("-o locked", "read-only"),
        ("-o /proc/x", "cannot write /proc/x"),
        ("-o " + "x" * 300, "name too long"),
        ("-o /dev/fd/77", "output is closed"),
        (">&-", "output is closed"),
        ("--save nowhere/x", "no folder nowhere"),
    ],
)
def test_an_unwritable_target_is_found_before_the_input_is_opened(sh, target, cause):
    sh("mkdir dir; echo mine > locked; chmod a-w locked")
    assert cause in sh.fails(f"sem-classify missing.tsv {target}")


@pytest.mark.parametrize(
    "line",
    [
        "sem-classify missing -o x.npz",
        "sem-classify a.tsv --folds 0 --save x.csv",
        "sem-tokenize missing -o x.csv",
        "sem-tokenize missing -o x.jsonl.gz",
        "sem-cooc missing -o x.xlsx",
        "sem-convert missing -o x.json",
        "sem-cluster missing > x.png",
        "sem-sim -s s.npz a -o x.npz",
        "sem-phrases a.tsv --join -o x.csv",
    ],
)
def test_a_name_that_promises_another_format_is_refused(sh, files, line):
    assert "files of this result; end the name with" in sh.fails(line, status=2)
    assert not any(path.stat().st_size for path in sh.folder.glob("x.*"))


def test_a_name_chooses_among_a_tables_formats(sh, files):
    sh("sem-embed k.npz -d 2 -o x.vec; sem-cooc a.tsv -o x.mtx; sem-cooc a.tsv -o x.bin")
    starts = [(sh.folder / name).read_bytes()[:4] for name in ("x.vec", "x.mtx", "x.bin")]
    assert starts == [b"5 2\n", b"%%Ma", b"PK\3\4"]


def test_the_library_keeps_the_same_rule(sh, files):
    counts = sh.folder / "k.npz"
    with pytest.raises(SemError, match="would replace an input"):
        semtools.convert(counts, max_words=2, output=counts)
    table = semtools.load(counts)
    for name, to, cause in [
        ("x.xlsx", None, "cannot write .xlsx"),
        ("x", "png", "cannot be png"),
        ("nowhere/x.npz", None, "no folder"),
    ]:
        with pytest.raises(SemError, match=cause):
            semtools.save(table, sh.folder / name, to)
    semtools.save(table, counts)


@pytest.mark.parametrize("closed", ["2>&-", "2>&- >&-", "<&- 2>&-"])
def test_notes_never_land_in_the_data(sh, files, closed):
    assert "min-count" in sh("sem-cooc a.tsv -o open.tsv").err
    sh(f"sem-cooc a.tsv -o closed.tsv {closed}")
    assert (sh.folder / "closed.tsv").read_bytes() == (sh.folder / "open.tsv").read_bytes()


def terminated(folder, line):
    """What a command has written if it is stopped while its pipe is full."""
    with subprocess.Popen(
        ["bash", "-c", f"exec {line} -q"], cwd=folder, stdout=subprocess.PIPE, env=environment()
    ) as process:
        select.select([process.stdout], [], [])
        process.send_signal(signal.SIGTERM)
        assert process.wait() == -signal.SIGTERM
        return process.stdout.read()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("sem-sim -s {0}/space.npz -k 400", "sem-cluster"),
        ("sem-tokenize --plain {0}/corpus.txt long.txt", "sem-cooc"),
        ("sem-traj -s {0}/space.npz --path {0}/corpus.txt", "sem-convert"),
        ("sem-convert long.vec --to glove", "sem-sim w1"),
    ],
)
def test_a_stage_that_is_terminated_makes_the_next_fail(sh, sample, first, second):
    sh.write("long.txt", "bir iki\n" * 300_000)
    sh.write("long.vec", "".join(f"w{number} 0.5 0.25\n" for number in range(150_000)))
    written = terminated(sh.folder, first.format(sample))
    assert written.endswith(FAILURE_MARK)
    for between in ("cat", "tac"):
        assert "command that wrote it failed" in sh(f"{between} | {second}", written, 1).err


def test_a_stage_that_fails_makes_the_next_fail(sh):
    sh.write("good.txt", "bir iki\n" * 600_000)
    sh.write("bad.txt", b"bir\n" * 30_000 + b"\xff")
    result = sh("sem-tokenize --plain good.txt bad.txt | sem-cooc -o c.npz", status=1)
    assert "command that wrote it failed" in result.err and not (sh.folder / "c.npz").exists()
    sh("echo before > log; sem-tokenize --plain good.txt bad.txt >> log", status=1)
    assert (sh.folder / "log").read_text() == "before\n"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can flag an empty pipe")
@pytest.mark.parametrize("second", ["SEM_SPACE=s.npz sem-sim a", "sem-cooc a.tsv -"])
def test_other_input_does_not_make_up_for_a_stage_that_wrote_nothing(sh, files, second):
    assert "should write it failed" in sh.fails(f"sem-embed missing | {second}")
    assert sh(f"true | {second}").raw


@pytest.mark.parametrize(
    "line",
    [
        "sem-tokenize {}/missing\x1b[2J",
        "sem-tokenize {}/dir",
        "sem-convert {}/v.txt",
        "sem-convert {}/v.txt --tsv",
        "sem-convert {}/v.txt --to vocab",
        "sem-sim -s {}/v.txt b --tsv",
        "sem-convert --\x1b[2J",
    ],
)
def test_a_terminal_gets_control_characters_escaped(sh, line):
    sh.write("dir/a\x1b[2J\x9b.txt", "a b")
    sh.write("v.txt", "a\x1b[2J\x9b 1 2\nb 2 1\n")
    shown = on_terminal(line.format(os.fspath(sh.folder)).split())[1]
    assert "\\x1b[2J" in shown and "\x1b[2J" not in shown and "\x9b" not in shown


@pytest.mark.parametrize(
    "command",
    [
        "sem-embed -s -",
        "sem-kwic -s - kedi",
        "sem-traj -s -",
        "sem-eval -s -",
        "sem-sim --against - -s -",
        "sem-cluster --vocab -",
    ],
)
def test_standard_input_is_read_only_once(sh, sample, command):
    line = sh.fails(f"< {sample}/space.npz {command}", status=2)
    assert "standard input can be read only once" in line
