import fcntl
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT, Shell

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Kernels check every index under test, in this process and in the commands that it starts.
os.environ.setdefault("NUMBA_BOUNDSCHECK", "1")
os.environ.pop("SEM_SPACE", None)

# The suite keeps its kernels and lemmas between runs, apart from the developer's own.
CACHE = Path(tempfile.gettempdir(), f"semtools-test-cache-{os.getuid()}")
CACHE.mkdir(mode=0o700, exist_ok=True)
assert CACHE.lstat().st_uid == os.getuid(), f"{CACHE} belongs to another user"
os.environ["XDG_CACHE_HOME"] = str(CACHE)


def pytest_configure(config):
    config.addinivalue_line("markers", "corpus: reads the real corpora, through the data fixture")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "data" in item.fixturenames:
            item.add_marker("corpus")


@pytest.fixture(autouse=True)
def released_build_on_corpora(request, monkeypatch):
    """The figures on real corpora are those of the code that users run, without the checks."""
    if "data" in request.fixturenames:
        monkeypatch.delenv("NUMBA_BOUNDSCHECK")


@pytest.fixture
def sh(tmp_path):
    """Runs command lines in an empty folder."""
    return Shell(tmp_path)


@pytest.fixture(scope="session")
def data():
    """The real corpora: $SEM_DATA, or ../shared/data unpacked."""
    if folder := os.environ.get("SEM_DATA"):
        return Path(folder)
    unpack = ROOT.parent / "shared" / "data" / "unpack"
    if not unpack.exists():
        pytest.skip("needs the real corpora: there is no ../shared/data and SEM_DATA is not set")
    folder = Path(tempfile.gettempdir(), f"semtools-data-{os.getuid()}")
    with open(f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        subprocess.run(["sh", unpack, folder], check=True)
    return folder


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """The folder that the manual's examples run in. Tests must not write to it."""
    folder = tmp_path_factory.mktemp("sample")
    Shell(folder)(f"sh {ROOT}/examples/sample/unpack .")
    return folder
