"""Files that a release wrote. Every later release must open them, so never write them again."""

import re
from importlib.metadata import version

import pytest
from support import ROOT

STORED = ROOT / "tests" / "stored"
MODELS = sorted(STORED.glob("*/model*.npz"))


@pytest.fixture(params=["v1", "v2"])
def stored(request):
    return STORED / request.param


@pytest.mark.parametrize("name", ["counts.npz", "counts.tsv", "tokens.tsv"])
def test_counts(sh, stored, name):
    window = "-w 2" if name == "tokens.tsv" else ""
    cells = sh(f"sem-cooc {stored / name} {window} --tsv").cells
    assert cells == sh(f"cat {stored}/counts.tsv").cells and cells["kedi", "köpek"] == 2


@pytest.mark.parametrize("name", ["space.npz", "space.tsv"])
def test_a_space_and_its_settings(sh, stored, name):
    assert sh(f"sem-convert {stored / name}").rows == sh(f"cat {stored}/space.tsv").rows
    assert sh(f"sem-sim -s {stored / name} KEDİLERİ kedi").rows == [["KEDİLERİ", "kedi", "1.0"]]
    assert dict(sh(f"sem-convert --info {stored / name}").rows)["stopwords"] == "ve"


@pytest.mark.parametrize("model", MODELS, ids=lambda path: str(path.relative_to(STORED)))
def test_models(sh, model):
    found = sh(f"sem-classify --model {model} {model.parent}/documents.tsv").rows
    predicted = sh(f"cat {model.with_suffix('.predicted.tsv')}").rows
    assert [row[:2] for row in found] == [row[:2] for row in predicted]
    numbers = [[float(cell) for row in rows for cell in row[2:]] for rows in (found, predicted)]
    assert numbers[0] == pytest.approx(numbers[1], abs=1e-3)


@pytest.mark.parametrize("lang", ["en", "tr"])
@pytest.mark.parametrize("rules", ["rules-2", "rules-3"])
def test_text_gives_the_words_that_it_gave_under_each_version(sh, rules, lang):
    counts = (STORED / rules / f"{lang}.counts.tsv").read_text()
    # Counts take no text under another version of the dictionary, which is not ours to keep.
    sh.write("counts.tsv", re.sub(r"simplemma-[\d.]+", f"simplemma-{version('simplemma')}", counts))
    once = sh("cat counts.tsv").cells
    twice = sh(f"sem-cooc counts.tsv {STORED / rules}/{lang}.txt --tsv")
    assert twice.cells == {pair: 2 * count for pair, count in once.items()}
    assert "may differ" not in twice.err


def test_a_model_of_version_3_knows_near_copies_of_its_texts(sh):
    texts = "hayvan\tKediler ve köpekler bahçede uyuyor. Kediler.\nhayvan\tKedi uyudu.\n"
    result = sh(f"sem-classify --model {STORED}/v3/model.npz --test -", f"label\ttext\n{texts}")
    assert result.records[0]["total"] == "1"
