"""Rows that belong together, such as those of one person, and how a resample keeps them so."""

from collections.abc import Sequence

import numpy as np

from ordframe.arrays import Ints

N_QUARTERS = 4


class Groups:
    """The groups that hold each class. A group may hold one class or several."""

    def __init__(self, numbers: Ints, members: Sequence[Ints]) -> None:
        """Take the group of each row, and the rows of each class."""
        distinct, self._of_row = np.unique(numbers, return_inverse=True)
        self._n_groups = len(distinct)
        self._members = members
        self._holders = [np.unique(self._of_row[rows]) for rows in members]
        self.counts: Ints = np.array([len(holders) for holders in self._holders])
        """How many groups hold each class."""

    def __len__(self) -> int:
        return self._n_groups

    @property
    def are_within_classes(self) -> bool:
        """Whether the usual group holds a single class."""
        return bool(self.counts.sum() < 1.5 * len(self))

    def quarters(self, classes: Ints, random: np.random.Generator) -> list[list[Ints]]:
        """Deal whole groups into quarters at random, and return each quarter's rows by class."""
        dealt = self._dealt(classes, random)
        by_class = [self._split(code, dealt, random) for code in classes]
        return [list(quarter) for quarter in zip(*by_class, strict=True)]

    def one_row_each(self, rows: Ints, random: np.random.Generator) -> Ints:
        """Return a random one of these rows for each group among them."""
        shuffled = random.permutation(rows)
        return shuffled[np.unique(self._of_row[shuffled], return_index=True)[1]]

    def _dealt(self, classes: Ints, random: np.random.Generator) -> Ints:
        """Return each group's quarter. The rarest classes go first, so that they spread evenly."""
        dealt = np.full(len(self), -1)
        for code in classes[np.argsort(self.counts[classes], kind="stable")]:
            holders = self._holders[code]
            is_free = dealt[holders] < 0
            loads = np.bincount(dealt[holders[~is_free]], minlength=N_QUARTERS)
            emptiest_first = np.argsort(loads + random.random(N_QUARTERS))
            turns = np.arange(is_free.sum()) % N_QUARTERS
            dealt[random.permutation(holders[is_free])] = emptiest_first[turns]
        return dealt

    def _split(self, code: int, dealt: Ints, random: np.random.Generator) -> list[Ints]:
        rows = self._members[code]
        groups = self._of_row[rows]
        places = dealt[groups]
        parts = [rows[places == quarter] for quarter in range(N_QUARTERS)]
        # Rare classes that share their groups cannot always reach every quarter. One is then lent.
        return [
            part if len(part) else rows[groups == random.choice(self._holders[code])]
            for part in parts
        ]
