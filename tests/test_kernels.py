import random
import shlex
import sys

import pytest

from semtools.kernels import fingerprint
from semtools.runtime.caching import cache_folder
from semtools.text.lexicon import ABSENT, Lexicon, spans_of

# The least work that needs a kernel, since these tests compile it again and again.
SCRIPT = """
import sys, numpy
from semtools.runtime import progress
from semtools.sparse.tally import tally
listener, counts = progress.Listener(), numpy.zeros(2, int)
listener.note = lambda message: print(message, file=sys.stderr)
with progress.listening(listener):
    tally(numpy.array([1, 0, 1]), counts)
print(*counts)
"""
COMMAND = shlex.join([sys.executable, "-c", SCRIPT])


def test_code_is_compiled_once_and_then_loaded_without_numba(sh):
    variables = {"XDG_CACHE_HOME": str(sh.folder), "PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (sh(COMMAND, **variables) for _ in range(2))
    assert "compiling" in first.err and "numba" in first.err
    assert "compiling" not in second.err and "numba" not in second.err
    for path in (sh.folder / "semtools").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert first.out == second.out == sh(COMMAND, **variables).out == "1 2\n"


def test_a_second_run_of_a_command_compiles_nothing(sh):
    sh("sem-cooc | sem-embed -d 2", "a b c d")
    assert "compiling" not in sh.fresh("sem-cooc | sem-embed -d 2", "a b c d").err


def test_an_unusable_home_stops_nothing_and_the_way_out_is_said(sh):
    result = sh(COMMAND, XDG_CACHE_HOME="", HOME="/dev/null/home")
    assert result.out == "1 2\n" and "set XDG_CACHE_HOME" in result.err


def test_the_cache_is_never_in_the_working_folder(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", "cache")
    monkeypatch.setenv("HOME", "home")
    assert cache_folder().is_absolute()


def test_processes_may_compile_at_the_same_time(sh):
    cache = {"XDG_CACHE_HOME": str(sh.folder)}
    assert sh(f"{COMMAND} > a & {COMMAND} > b; wait; cat a b", **cache).out == "1 2\n" * 2
    assert "compiling" not in sh(COMMAND, **cache).err


def test_a_lexicon_numbers_words_as_a_dict_does():
    rng = random.Random(0)
    words = ["".join(rng.choices("aı\0", k=rng.randint(0, 20))) for _ in range(20_000)]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    lexicon = Lexicon()
    assert lexicon.intern(spans_of(words)).tolist() == [numbers[word] for word in words]
    assert lexicon.words() == list(numbers) and lexicon.find(spans_of(["b"])) == [ABSENT]


OTHER_FILE = """
from typing import NamedTuple
LIMITS = (1, 2)
class Pair(NamedTuple):
    left: int; right: int
def unmarked(number): return number + 1
"""
KERNEL = """
def function(pair: Pair) -> int:
    return unmarked(pair.left) + LIMITS[0]
"""


def name_of_kernel(other_file=OTHER_FILE):
    names = {"__name__": "made_up"}
    exec(other_file + KERNEL, names)
    return fingerprint.fingerprint(names["function"], [(names["Pair"], (int, int))], "processor")


@pytest.mark.parametrize(
    "edit",
    [("+ 1", "+ 2"), ("(1, 2)", "(3, 2)"), ("left: int; right: int", "right: int; left: int")],
)
def test_code_is_renamed_when_what_it_uses_changes(edit):
    assert name_of_kernel(OTHER_FILE.replace(*edit)) != name_of_kernel()


def test_code_keeps_its_name_when_it_only_moves():
    assert name_of_kernel("# A comment.\n" + OTHER_FILE) == name_of_kernel()


@pytest.mark.parametrize("variable", ["NUMBA_OPT", "NUMBA_CPU_NAME", "NUMBA_LOOP_VECTORIZE"])
def test_code_is_renamed_when_numba_is_set_up_differently(monkeypatch, variable):
    before = name_of_kernel()
    monkeypatch.setenv(variable, "0")
    assert name_of_kernel() != before


def test_an_edit_under_a_live_process_does_not_poison_the_cache(sh):
    source = "from semtools.kernels import kernel\n@kernel\ndef answer() -> int: return 1\n"
    sh.write("mine.py", source)
    sh.write("edited.py", source.replace("return 1", "return 2"))
    script = "import mine, shutil; shutil.copy('edited.py', 'mine.py'); print(mine.answer())"
    command = f'{sys.executable} -B -c "{script}"'
    assert sh(f"{command}; {command}", XDG_CACHE_HOME=str(sh.folder)).out == "1\n2\n"


# Between them, these reach the kernels of every package.
JOBS = [
    "sem-tokenize --stem prefix english.txt",
    "sem-phrases --min-count 2 english.txt",
    "sem-cooc --tsv --weight harmonic english.txt",
    "sem-cooc --tsv --context sentence english.txt",
    "sem-cooc --tsv --context frame english.txt",
    "sem-cooc --tsv --count once english.txt",
    "sem-cooc --max-words 40 english.txt | sem-embed -d 2 | sem-sim -k 1",
    "sem-cooc --max-words 40 english.txt | sem-sim -k 1",
    "sem-traj -s space.npz new.txt",
    "sem-cluster --max-words 30 -k 2 --method kmeans space.npz",
    "sem-classify --folds 2 --classifier svm --features tfidf --report rows columns",
]


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@pytest.mark.parametrize("build", ["unset NUMBA_BOUNDSCHECK", "export NUMBA_DISABLE_JIT=1"])
@pytest.mark.parametrize("job", JOBS)
def test_the_released_build_and_plain_python_agree_with_the_checked_build(sh, sample, build, job):
    checked, other = (sh(f"cd {sample}; {first}; {job}") for first in ("true", build))
    expected, found = ([number_or_text(c) for row in r.rows for c in row] for r in (checked, other))
    close = [pytest.approx(c, rel=1e-3, abs=1e-3) if isinstance(c, float) else c for c in expected]
    assert expected and found == close


def test_kernels_run_through_numba_when_their_code_cannot_be_loaded(sh):
    broken = "import llvmlite.binding as llvm; del llvm.ObjectFileRef.from_data"
    script = f"{broken}; from semtools.cli.launch import run; run('cooc')"
    result = sh(f'{sys.executable} -c "{script}" -w 1 --tsv 2> notes', "a b c b")
    assert result.raw == sh("sem-cooc -w 1 --tsv", "a b c b").raw
    assert "cannot load compiled code" in (sh.folder / "notes").read_text()
