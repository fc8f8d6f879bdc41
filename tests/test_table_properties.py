"""What mathematics relies on stays true of a table, whoever has cut or edited it."""

import math

import numpy as np
import pytest
from support import ROOT

from semtools.sparse.csr import Csr
from semtools.table import Table

TEXTS = "id\tlabel\ttext\n" + "".join(
    f"{number}\t{'xy'[number % 2]}\t{text}\n"
    for number, text in enumerate(["a b c a d e", "e d d c b", "a a b c e", "d e c c b a"] * 2)
)


@pytest.mark.parametrize("dtype", [np.int32, np.int64, np.float32, np.float64])
def test_symmetry_is_measured(dtype):
    rng = np.random.default_rng(0)
    for _ in range(100):
        size = rng.integers(1, 9)
        values = rng.integers(0, 3, (size, size))
        values = (values + values.T).astype(dtype)
        # Adding along a cycle keeps each row's sum equal to its column's.
        cycle = rng.permutation(size)[: rng.integers(0, 4)]
        values[cycle, np.roll(cycle, 1)] += 1
        names = list(map(str, range(size)))
        for held in (values, Csr.of(values)):
            assert Table("counts", held, names, names).is_symmetric == (values == values.T).all()


@pytest.mark.parametrize("through", ["", "| sem-convert --npz"])
def test_filtered_counts_are_not_taken_for_symmetric(sh, through):
    line = f"sem-cooc -w 1 --tsv | grep -v ^b {through} | sem-sim --measure ppmi a"
    scores = {row[1]: float(row[2]) for row in sh(line, "a b a c b c a d").rows}
    assert scores.pop("b", 0) == 0
    assert scores == pytest.approx({"c": math.log(2), "d": math.log(2)}, abs=1e-4)


@pytest.mark.parametrize(
    "cut",
    [
        "sem-convert a.npz --max-words 2 --npz",
        "sem-convert a.npz --vocab list --tsv",
        "sem-convert a.npz --max-words 2 --to mtx",
    ],
)
def test_cut_counts_are_not_added_to_others(sh, cut):
    sh.write("list", "a\nb\n")
    sh("sem-cooc -o a.npz", "a b a b c")
    sh(f"{cut} > cut")
    assert "may have lost counts of 'c'" in sh.fails("sem-cooc cut a.npz")


def test_one_sided_cuts_show_in_counts_that_do_not_say_their_size(sh):
    sh(f"grep -v ^kedi {ROOT}/tests/stored/v2/counts.tsv > cut")
    assert "lines were taken out of cut" in sh.fails("sem-cooc cut cut")


def test_counts_cut_to_the_same_words_add_up(sh):
    sh("sem-cooc -w 1 | sem-convert --max-words 2 -o a.npz", "a b a b c")
    assert sh("sem-cooc a.npz a.npz --tsv").cells == {("a", "b"): 6, ("b", "a"): 6}


def test_an_lsi_space_that_lost_rows_takes_no_documents(sh):
    sh("sem-cooc --columns documents | sem-embed -d 3 -o lsi.tsv", TEXTS)
    sh("sem-embed -s lsi.tsv; grep -v ^c lsi.tsv > part.tsv", "a b")
    assert "part of an LSI space" in sh.fails("sem-embed -s part.tsv", "a b")


@pytest.mark.parametrize("form", ["--tsv", "--npz"])
def test_trajectory_features_are_standardised(sh, sample, form):
    sh(f"sem-traj -s {sample}/space.npz {sample}/columns {form} > features")
    assert dict(sh("sem-convert --info features").rows)["features"] == "trajectory"
    plain, standard, unscaled = (
        sh(f"sem-cluster features -k 3 {scale}").out
        for scale in ("", "--scale standard", "--scale none")
    )
    assert plain == standard != unscaled


@pytest.mark.parametrize("describe", ["sem-traj", "sem-embed"])
def test_a_model_refuses_features_from_another_space(sh, describe):
    sh.write("t.tsv", TEXTS)
    sh("for w in 1 2; do sem-cooc -w $w t.tsv | sem-embed -d 3 -o $w.npz; done")
    sh(f"{describe} -s 1.npz t.tsv | sem-classify --folds 0 --save model.npz")
    sh("sem-convert 1.npz -o same.vec")
    assert len(sh(f"{describe} -s same.vec t.tsv --npz | sem-classify --model model.npz").rows) == 8
    other = f"{describe} -s 2.npz t.tsv | sem-classify --model model.npz"
    assert "measured in another space" in sh.fails(other)


def test_a_field_cannot_hide_among_the_settings():
    with pytest.raises(ValueError, match="pruned"):
        Table("counts", np.eye(1), ["a"], ["a"], {"pruned": "yes"})
