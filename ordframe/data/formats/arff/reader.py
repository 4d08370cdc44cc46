"""Read ARFF text, block by block and on all cores."""

import re
from collections.abc import Iterator

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.formats.arff.header import parse_header
from ordframe.data.formats.arff.rows import RowParser, split_lines
from ordframe.data.limits import MAX_CELLS, check_row_count, line_ends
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
    # A dense cell takes two characters at least, so a shorter text can exceed only by sparse rows.
    if len(text) > 2 * MAX_CELLS or text.find("{", header.end) >= 0:
        check_row_count(text, width, header.end)
    parser, bulk = RowParser(header.attributes), None
    if len(text) - header.end >= BULK_FROM:
        from ordframe.data.formats.arff.bulk import BulkParser

        bulk = BulkParser(parser)

    def parse(span: slice) -> tuple[Block, Floats]:
        if rows := bulk and bulk.parse(text[span].encode()):
            return rows
        return parser.parse(
            split_lines(text[span]),
            lambda: header.last_line + line_ends(text, header.end, span.start),
        )

    blocks, weights = zip(*thread_map(parse, _spans(text, header.end)), strict=True)
    return parser.table(header.relation, RowBlocks(blocks, width), np.concatenate(weights))


def _spans(text: str, start: int) -> Iterator[slice]:
    """Cut the text at line ends."""
    while line_end := _LINE_END.search(text, start + BLOCK_SIZE):
        yield slice(start, line_end.end())
        start = line_end.end()
    yield slice(start, len(text))
