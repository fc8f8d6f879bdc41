"""The package works where there is no checkout."""

import sys
import sysconfig

import pytest
from support import ROOT

PIPELINE = "echo a b c b a | env/bin/sem-cooc -w 5 | env/bin/sem-embed -d 2"


@pytest.mark.parametrize("kind", ["wheel", "git"])
def test_an_installed_package_runs_the_pipeline(sh, kind):
    if kind == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    sh(f"{sys.executable} -m venv --without-pip env")
    pip = f"{sys.executable} -m pip --quiet"
    if kind == "wheel":
        sh(f"{pip} wheel --no-deps {ROOT}")
    sh(
        f"{pip} --python env/bin/python install --no-deps {'*.whl' if kind == 'wheel' else f'git+file://{ROOT}'}"
    )
    # The dependencies are borrowed. A path added this way does not bring the editable install.
    [packages] = sh.folder.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    assert sh("env/bin/python -c 'import semtools; print(semtools.__file__)'").out.startswith(
        str(packages)
    )
    assert sh(PIPELINE).dense[1].shape == (3, 2)
    assert (
        len(list(sh.folder.glob("env/share/man/man1/sem-*.1")))
        == len(list(sh.folder.glob("env/bin/sem-*")))
        == 13
    )


def test_bin_runs_from_a_checkout(sh):
    assert sh(f"{ROOT}/bin/sem-tokenize --plain", "A b", SEM_PYTHON=sys.executable).out == "a b\n"
