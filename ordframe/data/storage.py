"""Hold rows as a reader left them, so that only the columns that are used get laid out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ordframe.arrays import Floats, Ints
from ordframe.runtime.threads import thread_map

_BLOCK_CELLS = 2**17
_LEAST_BLOCK_ROWS = 1000


@dataclass(frozen=True)
class SparseRows:
    """Rows that are 0 except at the listed places."""

    n_rows: int
    rows: Ints
    columns: Ints
    values: Floats

    def __len__(self) -> int:
        return self.n_rows


@dataclass(frozen=True)
class SeparateColumns:
    """Rows whose columns are each an array of their own."""

    columns: Sequence[Floats]

    def __len__(self) -> int:
        return len(self.columns[0])


Block = Floats | SparseRows | SeparateColumns


class RowBlocks:
    """The cells of a table, as dense or sparse blocks of consecutive rows."""

    def __init__(self, blocks: Sequence[Block], width: int) -> None:
        self._blocks = blocks
        self._width = width

    @classmethod
    def of_columns(cls, columns: Sequence[Floats]) -> Self:
        """Cut columns into blocks that are small enough to be turned into rows within a cache."""
        step = max(_LEAST_BLOCK_ROWS, _BLOCK_CELLS // len(columns))
        starts = range(0, len(columns[0]), step)
        blocks = [SeparateColumns([each[at : at + step] for each in columns]) for at in starts]
        return cls(blocks, len(columns))

    def __len__(self) -> int:
        return sum(map(len, self._blocks))

    def whole(self) -> Floats:
        """Return all cells as one array, which then takes the place of the blocks."""
        if len(self._blocks) == 1 and isinstance(self._blocks[0], np.ndarray):
            return self._blocks[0]
        values = self.columns(range(self._width))
        self._blocks = [values]
        return values

    def columns(self, positions: Sequence[int]) -> Floats:
        """Return a C-contiguous copy of some columns."""
        blocks, result = self._blocks, np.zeros((len(self), len(positions)))
        places = np.full(self._width, -1)
        places[list(positions)] = np.arange(len(positions))
        # A slice copies several times as fast as a list of columns.
        is_prefix = list(positions) == list(range(len(positions)))
        chosen = slice(len(positions)) if is_prefix else list(positions)

        def copy(job: tuple[Block, Floats]) -> None:
            block, part = job
            if isinstance(block, SparseRows):
                kept = places[block.columns] >= 0
                part[block.rows[kept], places[block.columns[kept]]] = block.values[kept]
            elif isinstance(block, SeparateColumns):
                part[:] = np.array([block.columns[at] for at in positions]).T
            else:
                part[:] = block[:, chosen]

        parts = np.split(result, np.cumsum([len(block) for block in blocks], dtype=np.int64))
        thread_map(copy, zip(blocks, parts, strict=False))
        return result
