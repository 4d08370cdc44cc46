from . import registry as registry
from . import testing as testing
from .analysis import analyze as analyze
from .arrays import Batch as Batch
from .arrays import Schema as Schema
from .data import Dataset as Dataset
from .data import read as read
from .detection import detect as detect
from .errors import DataError as DataError
from .errors import UsageError as UsageError
from .evaluation.experiment import compare as compare
from .evaluation.scorers import score as score
from .evaluation.scorers import scorer as scorer
from .evaluation.single import cross_validate as cross_validate
from .evaluation.single import evaluate as evaluate
from .hookspecs import hookimpl as hookimpl
from .learner import BaseLearner as BaseLearner
from .lsm import LSM as LSM
from .meta.decomposition import FrankHallClassifier as FrankHallClassifier
from .meta.decomposition import OneVsAllClassifier as OneVsAllClassifier
from .meta.local import LocallyWeightedClassifier as LocallyWeightedClassifier
from .meta.local import LocalOrdinalClassifier as LocalOrdinalClassifier
from .metric import Metric as Metric
from .persistence import load as load
from .persistence import save as save
from .specs import model as model

__version__: str
