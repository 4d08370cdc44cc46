"""Weka's NaiveBayes."""

from ordframe.parameters import check_flag
from ordframe_learners.compiled_learner import CompiledLearner
from ordframe_learners.kernels import naive_bayes


class NaiveBayes(CompiledLearner):
    """Naive Bayes, with a normal curve or a kernel density for each numeric feature.

    Parameters
    ----------
    kernel : Use kernel densities (Weka's -K).
    """

    algorithm = naive_bayes

    def __init__(self, kernel: bool = False) -> None:
        self.kernel = kernel

    def _check_params(self) -> None:
        check_flag("kernel", self.kernel)

    def _settings(self) -> naive_bayes.Settings:
        return naive_bayes.Settings(bool(self.kernel))
