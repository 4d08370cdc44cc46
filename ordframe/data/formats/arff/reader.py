"""Read ARFF text, block by block and on all cores."""

import re
from collections.abc import Iterator

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.formats.arff.header import parse_header
from ordframe.data.formats.arff.rows import RowParser, split_lines
from ordframe.data.limits import check_cells
from ordframe.data.storage import Block, RowBlocks
from ordframe.data.table import Table
from ordframe.runtime.threads import thread_map

BULK_FROM = 250_000
"""Below this many characters the tokenizer is done before PyArrow is imported."""
BLOCK_SIZE = 2_000_000

_LINE_END = re.compile(r"\r\n?|\n")


def parse_arff(text: str) -> Table:
    """Return the data that ARFF text holds."""
    header = parse_header(text)
    width = len(header.attributes)
    spans = list(_spans(text, header.end))
    lines_before = np.cumsum([0, *(_line_ends(text, span) for span in spans)]).tolist()
    check_cells(lines_before[-1], width)
    parser, bulk = RowParser(header.attributes), None
    if len(text) - header.end >= BULK_FROM:
        from ordframe.data.formats.arff.bulk import BulkParser

        bulk = BulkParser(parser)

    def parse(number: int) -> tuple[Block, Floats]:
        part = text[spans[number]]
        rows = bulk.parse(part.encode()) if bulk else None
        return rows or parser.parse(split_lines(part), header.last_line + lines_before[number])

    blocks, weights = zip(*thread_map(parse, range(len(spans))), strict=True)
    return parser.table(header.relation, RowBlocks(blocks, width), np.concatenate(weights))


def _spans(text: str, start: int) -> Iterator[slice]:
    """Cut the text at line ends."""
    while line_end := _LINE_END.search(text, start + BLOCK_SIZE):
        yield slice(start, line_end.end())
        start = line_end.end()
    yield slice(start, len(text))


def _line_ends(text: str, span: slice) -> int:
    bounds = span.start, span.stop
    count = text.count("\n", *bounds)
    if text.find("\r", *bounds) >= 0:
        count += text.count("\r", *bounds) - text.count("\r\n", *bounds)
    return count
