"""Read ARFF text, block by block and on all cores."""

import re
from dataclasses import replace

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.formats.arff.header import Header, parse_header
from ordframe.data.formats.arff.rows import RowParser, split_lines
from ordframe.data.formats.text import line_spans
from ordframe.data.limits import MAX_CELLS, check_row_count, line_ends
from ordframe.data.storage import Block, RowBlocks
from ordframe.data.table import Table
from ordframe.errors import DataError, listing
from ordframe.runtime.threads import thread_map

BULK_FROM = 250_000
"""Below this many characters the tokenizer is done before PyArrow is imported."""
BLOCK_SIZE = 2_000_000

_KEEL_MISSING = re.compile(r"(?<![^,\s])<null>(?![^,\s])")


def parse_arff(text: str) -> Table:
    """Return the data that ARFF text holds."""
    header = parse_header(text)
    if header.inputs or header.outputs:
        text = text[: header.end] + _KEEL_MISSING.sub("?", text[header.end :])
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

    spans = line_spans(text, header.end, len(text), BLOCK_SIZE)
    blocks, weights = zip(*thread_map(parse, spans), strict=True)
    table = parser.table(header.relation, RowBlocks(blocks, width), np.concatenate(weights))
    return _with_roles(table, header)


def _with_roles(table: Table, header: Header) -> Table:
    """Take KEEL's output as the target, and leave out what is neither an input nor an output."""
    if unknown := [name for name in header.inputs + header.outputs if table.find(name) is None]:
        raise DataError(f"@inputs or @outputs names {listing(unknown)}, which is no attribute.")
    if header.outputs:
        table = replace(table, target_name=table.attributes[table.index(header.outputs[-1])].name)
    used = sorted({*map(table.index, header.inputs), table.target_index})
    if not header.inputs or len(used) == len(table.attributes):
        return table
    others = [each.name for at, each in enumerate(table.attributes) if at not in used]
    attributes = [table.attributes[at] for at in used]
    table = replace(table, attributes=attributes, cells=table.values_of(used))
    return table.remarking(f"Left out, since @inputs does not name them: {listing(others)}.")
