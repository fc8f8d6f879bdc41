import random
import subprocess

from support import environment

from semtools.text.lexicon import ABSENT, Lexicon, spans_of

COMMAND = "sem-tokenize --plain --pretokenized"


def test_code_is_compiled_once_and_then_loaded_without_numba(sh):
    variables = {"XDG_CACHE_HOME": str(sh.folder), "PYTHONPROFILEIMPORTTIME": "1"}
    first, second = (sh(COMMAND, "a b", **variables) for _ in range(2))
    assert "compiling" in first.err and "numba" in first.err
    assert "compiling" not in second.err and "numba" not in second.err
    for path in (sh.folder / "semtools").iterdir():
        path.write_bytes(path.read_bytes()[:-9])
    assert first.out == second.out == sh(COMMAND, "a b", **variables).out == "a b\n"


def test_an_unwritable_cache_stops_nothing(sh):
    assert sh(COMMAND, "a b", XDG_CACHE_HOME="/dev/null/cache").out == "a b\n"


def test_processes_may_compile_at_the_same_time(sh):
    sh.write("a.txt", "a b")
    variables = environment(XDG_CACHE_HOME=str(sh.folder))
    runs = [
        subprocess.Popen(
            [*COMMAND.split(), "a.txt"], cwd=sh.folder, env=variables, stdout=subprocess.PIPE
        )
        for _ in range(2)
    ]
    assert [run.communicate()[0] for run in runs] == [b"a b\n"] * 2
    assert "compiling" not in sh(COMMAND, "a", XDG_CACHE_HOME=str(sh.folder)).err


def test_a_lexicon_numbers_words_as_a_dict_does():
    rng = random.Random(0)
    words = ["".join(rng.choices("aı\0", k=rng.randint(0, 20))) for _ in range(20_000)]
    numbers = {word: number for number, word in enumerate(dict.fromkeys(words))}
    lexicon = Lexicon()
    assert lexicon.intern(spans_of(words)).tolist() == [numbers[word] for word in words]
    assert lexicon.words() == list(numbers) and lexicon.find(spans_of(["b"])) == [ABSENT]
