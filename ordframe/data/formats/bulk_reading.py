"""Have PyArrow parse one block of lines, as the fast readers of ARFF and of CSV both do."""

from codecs import BOM_UTF8
from typing import Any

import pyarrow as pa
from pyarrow import csv


def parsed_block(block: bytes, names: list[str], parsing: Any, converting: Any) -> Any:
    """Return the block as an Arrow table, or raise `ArrowInvalid`, which is a `ValueError`.

    It runs on one thread, since the callers give each of theirs a block.
    """
    if block.startswith(BOM_UTF8):
        raise pa.ArrowInvalid("PyArrow would drop this character")
    size = min(len(block) + 1, 2**30)
    reading = csv.ReadOptions(column_names=names, use_threads=False, block_size=size)
    return csv.read_csv(pa.BufferReader(block), reading, parsing, converting)
