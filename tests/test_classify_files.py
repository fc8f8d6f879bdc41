"""Where nothing else gives labels, the names of the files do."""

import pytest


def write_classes(sh, prefix=""):
    for name, word in (("cats", "purr"), ("dogs", "bark")):
        sh.write(f"{prefix}{name}.txt", "".join(f"{word} w{n} x{n} y{n}\n" for n in range(12)))


@pytest.mark.parametrize("inputs", ["pets/cats.txt pets/dogs.txt", "--unit line pets"])
def test_a_file_for_each_class(sh, inputs):
    write_classes(sh, "pets/")
    result = sh(f"sem-classify {inputs} --save model.npz")
    assert "classes from the files' names: cats, dogs" in result.err
    assert (result.records[0]["accuracy"], result.records[0]["total"]) == ("100.0", "24")
    assert sh("sem-classify --model model.npz", "bark\n").records[0]["predicted"] == "dogs"


def test_books_named_one_by_one_are_read_as_their_folder_is(sh):
    for author, word in (("Ak", "purr"), ("Er", "bark")):
        for title in range(3):
            sh.write(f"books/{author}_{title}.txt", f"{word} {author}{title}\nw{title} {word}\n")
    assert sh("sem-classify books/*").out == sh("sem-classify books").out


def test_a_file_without_labels_beside_one_with_them_is_no_class(sh):
    write_classes(sh)
    rows = [f"{label}\t{label} w{n} x{n}\n" for label in ("purr", "bark") for n in range(12)]
    sh.write("known.tsv", "label\ttext\n" + "".join(rows))
    result = sh("sem-classify cats.txt known.tsv --report classes")
    assert "files' names" not in result.err and "cats" not in result.out
