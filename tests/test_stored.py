"""Files that a release wrote. Every later release must open them, so never write them again."""

import pytest
from support import ROOT

STORED = ROOT / "tests" / "stored" / "v1"


@pytest.mark.parametrize("name", ["counts.npz", "counts.tsv", "tokens.tsv"])
def test_counts(sh, name):
    window = "-w 2" if name == "tokens.tsv" else ""
    cells = sh(f"sem-cooc {STORED / name} {window} --tsv").cells
    assert cells == sh(f"cat {STORED}/counts.tsv").cells and cells["kedi", "köpek"] == 2


@pytest.mark.parametrize("name", ["space.npz", "space.tsv"])
def test_a_space_and_its_settings(sh, name):
    assert sh(f"sem-convert {STORED / name}").rows == sh(f"cat {STORED}/space.tsv").rows
    assert sh(f"sem-sim -s {STORED / name} KEDİLERİ kedi").rows == [["KEDİLERİ", "kedi", "1.0"]]
    assert dict(sh(f"sem-convert --info {STORED / name}").rows)["stopwords"] == "ve"


@pytest.mark.parametrize("name", ["model", "model-space"])
def test_models(sh, name):
    found = sh(f"sem-classify --model {STORED / name}.npz {STORED}/documents.tsv").rows
    stored = sh(f"cat {STORED / name}.predicted.tsv").rows
    assert [row[:2] for row in found] == [row[:2] for row in stored]
    assert [float(row[2]) for row in found] == pytest.approx(
        [float(row[2]) for row in stored], abs=1e-3
    )
