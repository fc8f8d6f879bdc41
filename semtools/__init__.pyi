from semtools.api.classify import classify as classify
from semtools.api.cluster import cluster as cluster
from semtools.api.convert import convert as convert
from semtools.api.cooc import cooc as cooc
from semtools.api.embed import embed as embed
from semtools.api.evaluate import evaluate as evaluate
from semtools.api.freq import freq as freq
from semtools.api.kwic import kwic as kwic
from semtools.api.loading import load as load
from semtools.api.phrases import phrases as phrases
from semtools.api.plot import plot as plot
from semtools.api.results import Picture as Picture
from semtools.api.results import Tokenized as Tokenized
from semtools.api.saving import save as save
from semtools.api.sim import sim as sim
from semtools.api.tokenize import tokenize as tokenize
from semtools.api.traj import traj as traj
from semtools.errors import SemError as SemError
from semtools.errors import UsageError as UsageError
from semtools.report import Report as Report
from semtools.table import Table as Table

__version__: str
