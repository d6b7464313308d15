# The public names. Editors and type checkers read this file, and so does `__init__.py`.

from .api.analogies import run_analogies as run_analogies
from .api.demo import demo as demo
from .api.experiments import run_experiment_contexts as run_experiment_contexts
from .api.experiments import run_experiment_frequency as run_experiment_frequency
from .api.experiments import run_experiment_split as run_experiment_split
from .api.housekeeping import drop as drop
from .api.housekeeping import status as status
from .api.housekeeping import upgrade as upgrade
from .api.imports import load_pairs as load_pairs
from .api.imports import load_vectors as load_vectors
from .api.negation import build as build
from .api.negation import load_corpus as load_corpus
from .api.negation import train as train
from .api.norms import exclude as exclude
from .api.norms import load_recollection as load_recollection
from .api.norms import load_relevancy as load_relevancy
from .api.norms import load_spellings as load_spellings
from .api.reading import Vectors as Vectors
from .api.reading import describe as describe
from .api.reading import explain as explain
from .api.reading import figure as figure
from .api.reading import findings as findings
from .api.reading import table as table
from .api.reading import vectors as vectors
from .api.retrieval import load_definitions as load_definitions
from .api.retrieval import load_thesaurus as load_thesaurus
from .api.retrieval import run_retrieval as run_retrieval
from .api.sharing import export as export
from .api.sheets import sheets_recollection as sheets_recollection
from .api.sheets import sheets_relevancy as sheets_relevancy
from .api.sheets import sheets_stimuli as sheets_stimuli
from .report.explanation import Explanation as Explanation
from .report.finding import Finding as Finding
from .report.findings import Findings as Findings
from .report.results import Result as Result
from .report.status import Status as Status
from .warehouse import KotokuraError as KotokuraError
from .warehouse import KotokuraWarning as KotokuraWarning
from .warehouse import Outcome as Outcome
from .warehouse import Warehouse as Warehouse

__version__: str
