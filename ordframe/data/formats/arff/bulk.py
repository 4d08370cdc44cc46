"""Parse a block of ordinary rows with PyArrow, or decline it.

PyArrow only cuts lines into fields and reads plain numbers. Every other distinct field must be
one whole token to the tokenizer, which then gives its meaning. So a block that is accepted here
means what it would there, and a block with any fault is declined, for the tokenizer to explain.
"""

import re
from contextlib import suppress

import numpy as np
import pyarrow as pa
from pyarrow import csv

from ordframe.arrays import Floats, Ints
from ordframe.data import arrow
from ordframe.data.formats.arff.rows import RowParser
from ordframe.data.formats.arff.tokens import MISSING, lone_value, tokenize, weight
from ordframe.data.formats.bulk_reading import parsed_block
from ordframe.data.storage import Block, SparseRows

_MISSING_NUMBERS = [form.format(word) for word in ["?", "NaN", "nan"] for form in ("{}", " {}")]
_LABELS = pa.dictionary(pa.int32(), pa.string())
_INDEX = re.compile("[0-9]{1,18}")
_QUOTE = re.compile(rb"""['"]""")
# Outside quotes this control character is a separator like any other.
_CUT = b"\x01"


class BulkParser:
    """A faster `RowParser.parse`, for blocks whose rows are all dense or all sparse."""

    def __init__(self, parser: RowParser) -> None:
        self._parser = parser
        attributes = parser.attributes
        self._is_numeric = np.array([each.type == "numeric" for each in attributes])
        self._types = [pa.float64() if numeric else _LABELS for numeric in self._is_numeric]
        self._free_text = "".join(
            "".join(each.labels) if each.type in ("numeric", "nominal") else ", \t"
            for each in attributes
        ).encode()

    def parse(self, block: bytes) -> tuple[Block, Floats] | None:
        """Return the rows on these lines and their weights, or None."""
        with suppress(ValueError):
            rows = self._rows(block.lstrip(b"\r\n"))
            return rows, np.ones(len(rows))
        with suppress(ValueError):
            bare, weights = _bare_rows(block)
            return self._rows(bare), np.array(weights)
        return None

    def _rows(self, block: bytes) -> Block:
        is_sparse = block[:1] == b"{" and not self._parser.labelless
        return self._sparse(block) if is_sparse else self._dense(block)

    def _dense(self, block: bytes) -> Floats:
        first_line = block[: block.find(b"\n")]
        separator = next((each for each in (b",", b"\t", b" ") if each in first_line), b",")
        if separator in self._free_text:
            block, separator = _replace_unquoted(block, {separator: _CUT}), _CUT
        fields = _fields(block, separator, self._types, null_values=_MISSING_NUMBERS)
        columns = [
            _numbers(field) if self._is_numeric[position] else self._labels(position, field)
            for position, field in enumerate(fields)
        ]
        return np.array(columns).T

    def _labels(self, position: int, field: arrow.Array) -> Floats:
        texts = field.dictionary.to_pylist()
        meanings = np.array([self._parser.value(position, lone_value(text)) for text in texts])
        return meanings.take(arrow.to_numpy(field.indices, np.int32))

    def _sparse(self, block: bytes) -> SparseRows:
        width = len(self._types)
        n_rows, positions, cells = _sparse_entries(block, width)
        is_entry = positions < width
        rising = (np.diff(positions) > 0) | ~is_entry[:-1]
        if not rising.all() or positions.max() > width or np.count_nonzero(~is_entry) != n_rows:
            raise ValueError("the indices are out of place")
        entries = np.flatnonzero(is_entry)
        rows, positions = entries - np.arange(len(entries)), positions[entries]
        numeric = self._is_numeric[positions]
        numbers, others = (
            cells.take(arrow.from_numpy(entries[kind])) for kind in (numeric, ~numeric)
        )
        values = np.empty(len(entries))
        values[numeric] = _numbers(numbers.cast(pa.float64()))
        values[~numeric] = self._entries(positions[~numeric], others)
        return SparseRows(n_rows, rows, positions, values)

    def _entries(self, positions: Ints, cells: arrow.Array) -> Floats:
        codes, texts = arrow.coded(cells)
        tokens = [*map(lone_value, texts), MISSING]
        keys = positions * len(tokens) + np.nan_to_num(codes, nan=len(texts)).astype(np.int64)
        distinct, inverse = np.unique(keys, return_inverse=True)
        pairs = (divmod(key, len(tokens)) for key in distinct.tolist())
        return np.array([self._parser.value(at, tokens[code]) for at, code in pairs])[inverse]


def _sparse_entries(block: bytes, width: int) -> tuple[int, Ints, arrow.Array]:
    """Return the row count, and the indices and cells, with index `width` ending each row."""
    joint, row_end = b"}\n{", b"\n%d 0\n" % width
    closed = block[1:].rstrip(b"\n") + b"\n{"
    lines = closed.replace(joint, row_end)
    n_rows = (len(lines) - len(closed)) // (len(row_end) - len(joint))
    if n_rows != closed.count(b"\n"):
        raise ValueError("a line is not a bare sparse row")
    pairs = _replace_unquoted(lines, {b",": b"\n", b" ": _CUT}).replace(b"\n" + _CUT, b"\n")
    if b"\r" in pairs:
        raise ValueError("a line ends in a lone CR")
    types = [_LABELS, pa.string()]
    indices, cells = _fields(pairs, _CUT, types, null_values=[MISSING], strings_can_be_null=True)
    texts = indices.dictionary.to_pylist()
    if indices.null_count or not all(map(_INDEX.fullmatch, texts)):
        raise ValueError("an index is not a whole number")
    numbers = np.array([int(text) for text in texts])
    return n_rows, numbers[arrow.to_numpy(indices.indices, np.int32)], cells


def _fields(
    block: bytes, separator: bytes, types: list[object], **nulls: object
) -> list[arrow.Array]:
    names = [str(position) for position in range(len(types))]
    table = parsed_block(
        block,
        names,
        csv.ParseOptions(delimiter=separator.decode(), quote_char=False),
        csv.ConvertOptions(column_types=dict(zip(names, types, strict=True)), **nulls),
    )
    if not table.num_rows:
        raise ValueError("there are no rows")
    return [arrow.whole(column) for column in table.columns]


def _numbers(field: arrow.Array) -> Floats:
    numbers = arrow.to_floats(field)
    if np.count_nonzero(np.isnan(numbers)) != field.null_count:
        raise ValueError("PyArrow has more spellings of NaN than ARFF")
    return numbers


def _replace_unquoted(block: bytes, replacements: dict[bytes, bytes]) -> bytes:
    """Replace single bytes outside quotes.

    Only the first kind of quote is heeded. Where that is wrong, some field is no longer one whole
    token, and the block is declined.
    """
    quote = _QUOTE.search(block) if b"'" in block or b'"' in block else None
    if not quote:
        return block.translate(
            bytes.maketrans(b"".join(replacements), b"".join(replacements.values()))
        )
    unescaped = block.replace(b"\\\\", b"..").replace(b"\\" + quote[0], b"..")
    is_quote = np.frombuffer(unescaped, np.uint8) == ord(quote[0])
    is_outside = ~np.logical_xor.accumulate(is_quote)
    result = np.frombuffer(block, np.uint8).copy()
    for old, new in replacements.items():
        np.putmask(result, (result == ord(old)) & is_outside, ord(new))
    return result.tobytes()


def _bare_rows(block: bytes) -> tuple[bytes, list[float]]:
    """Return the rows without comment lines, outer separators and weights, and those weights."""
    rows, weights = [], []
    for line in block.splitlines():
        row = line.strip(b", \t")
        if row[:1] in (b"", b"%"):
            continue
        start = row.rfind(b"{") if row.endswith(b"}") else 0
        weights.append(weight(tokenize(row[start:].decode())) if start > 0 else 1.0)
        rows.append(row[:start].rstrip(b", \t") if start > 0 else row)
    return b"\n".join(rows), weights
