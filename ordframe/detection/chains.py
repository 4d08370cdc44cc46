"""The longest ordered chains: subsets of the classes in which every triple is strictly in order."""

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.detection.nearest import oriented
from ordframe.detection.triples import reordered, steps

_MOST_LISTED = 10
# This holds every chain of up to 16 classes. Beyond, the chains with most room to grow are kept.
_CELLS_IN_SEARCH = 7_000_000


def longest_chains(matrix: Floats) -> list[Ints]:
    """Return the longest chains of three classes or more, clearest first. Ties must be exact."""
    n_classes = len(matrix)
    # is_between[j, i, k]: whether j lies between i and k.
    is_between = (matrix > matrix[:, :, None]) & (matrix > matrix[:, None, :])
    is_between[np.arange(n_classes), :, np.arange(n_classes)] = False
    chains = np.arange(n_classes)[:, None]
    may_follow = ~np.eye(n_classes, dtype=bool)
    # may_end[c, j, k]: whether chain c can go on with j and later with k.
    beyond = may_end = np.ascontiguousarray(is_between.transpose(1, 0, 2))
    while may_follow.any():
        parents, added = np.nonzero(may_follow)
        followers = may_follow[parents] & may_end[parents, added]
        kept = np.argsort(-followers.sum(axis=1), kind="stable")[: _CELLS_IN_SEARCH // matrix.size]
        parents, added, may_follow = parents[kept], added[kept], followers[kept]
        chains = np.column_stack([chains[parents], added])
        may_end = may_end[parents] & beyond[added]
    if chains.shape[1] < 3:
        return []
    distinct = np.unique([oriented(chain) for chain in chains], axis=0)
    return sorted(distinct, key=lambda chain: -steps(reordered(matrix, chain)).min())[:_MOST_LISTED]
