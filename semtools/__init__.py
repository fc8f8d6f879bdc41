"""Word spaces, similarities, phrases, trajectories and classifiers from raw text.

Each command is a function here, whose keywords are the command's long options:

    counts = semtools.cooc(["kedi süt içti", "köpek su içti"], window=5)
    semtools.sim(semtools.embed(counts, dimensions=2), "kedi").to_pandas()
"""

from importlib import import_module

__version__ = "0.2.0"

# Each name's module, imported on first use so that `import semtools` costs nothing.
_MODULES = {
    "classify": "api.classify",
    "cluster": "api.cluster",
    "convert": "api.convert",
    "cooc": "api.cooc",
    "embed": "api.embed",
    "evaluate": "api.evaluate",
    "freq": "api.freq",
    "kwic": "api.kwic",
    "phrases": "api.phrases",
    "plot": "api.plot",
    "sim": "api.sim",
    "tokenize": "api.tokenize",
    "traj": "api.traj",
    "load": "api.loading",
    "save": "api.saving",
    "Picture": "api.results",
    "Tokenized": "api.results",
    "Report": "report",
    "Table": "table",
    "SemError": "errors",
    "UsageError": "errors",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'semtools' has no attribute '{name}'")
    return getattr(import_module(f"semtools.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
