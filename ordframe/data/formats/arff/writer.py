"""Write ARFF that Weka and ordframe read back exactly."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ordframe.data import arrow
from ordframe.data.attribute import DEFAULT_DATE_FORMAT, Attribute
from ordframe.data.dates import DateFormat
from ordframe.data.formats.arff.header import ID_COMMENT, NO_ORDER_COMMENT
from ordframe.data.formats.arff.tokens import MISSING, quote
from ordframe.data.formats.bulk_writing import Speller, glue, line_blocks, spell, with_coded_dates
from ordframe.data.labels import number_text
from ordframe.data.table import Table


def arff_blocks(data: Table, sparse: bool = False) -> Iterator[bytes]:
    """Yield the bytes of an ARFF file."""
    data = with_exact_date_formats(data)
    yield header_text(data).encode()
    yield from line_blocks(data, _row_speller(data, sparse))


def header_text(data: Table) -> str:
    """Return the declarations, up to and including @data."""
    attributes = list(data.attributes)
    # In a file that is sorted by class, many classes look like as many subjects.
    if (target := attributes[data.target_index]).is_repeated:
        attributes[data.target_index] = replace(target, is_id=False)
    declarations = "".join(map(_declaration, attributes))
    return f"@relation {quote(data.relation)}\n\n{declarations}\n@data\n"


def bag_texts(attribute: Attribute, bags: list[Table]) -> list[str]:
    """Return each bag of a relational attribute as ARFF rows."""
    lines = iter(_row_speller(_stacked(attribute, bags), sparse=False)(slice(None)).to_pylist())
    return ["\n".join(islice(lines, len(bag))) for bag in bags]


def with_exact_date_formats(data: Table) -> Table:
    """Replace each date pattern that would lose part of a value, such as its century."""
    return replace(data, attributes=[_with_exact_format(data, each) for each in data.attributes])


def _with_exact_format(data: Table, attribute: Attribute) -> Attribute:
    if attribute.type == "relational":
        inner = with_exact_date_formats(_stacked(attribute, data.contents_of(attribute)))
        return replace(attribute, children=inner.attributes)
    if attribute.type == "date":
        dates = np.unique(data.values[:, data.index(attribute.name)])
        dates = dates[~np.isnan(dates)]
        if attribute.date_format == DEFAULT_DATE_FORMAT:  # It can lose only milliseconds.
            dates = dates[dates % 1000 != 0]
        if not all(map(DateFormat(attribute.date_format).keeps, dates.tolist())):
            return replace(attribute, date_format=f"{DEFAULT_DATE_FORMAT}.SSS")
    return attribute


def _stacked(attribute: Attribute, bags: list[Table]) -> Table:
    """Return the rows of all bags, which share their `contents`."""
    cells = np.vstack([bag.values for bag in bags])
    weights = np.concatenate([bag.weights for bag in bags])
    return replace(bags[0], attributes=attribute.children, cells=cells, weights=weights)


def _declaration(attribute: Attribute) -> str:
    kind: str = attribute.type
    if attribute.type == "nominal":
        kind = f"{{{','.join(map(quote, attribute.labels))}}}"
    elif attribute.type == "date" and attribute.date_format != DEFAULT_DATE_FORMAT:
        kind = f"date {quote(attribute.date_format)}"
    weight = f" {{{number_text(attribute.weight)}}}" if attribute.weight != 1 else ""
    comment = f" {ID_COMMENT}" if attribute.is_id or attribute.is_group else ""
    comment += "" if attribute.has_order else f" {NO_ORDER_COMMENT}"
    line = f"@attribute {quote(attribute.name)} {kind}{weight}{comment}\n"
    if attribute.type != "relational":
        return line
    return f"{line}{''.join(map(_declaration, attribute.children))}@end {quote(attribute.name)}\n"


def _row_speller(data: Table, sparse: bool) -> Callable[[slice], arrow.Array]:
    values, dates = with_coded_dates(data)
    words = {
        position: [quote(text) for text in _texts(data, attribute, dates.get(position, []))]
        for position, attribute in enumerate(data.attributes)
        if attribute.type != "numeric"
    }
    speller = Speller(values, words, MISSING)
    # Weka misreads an omitted string or bag, so those are always written.
    is_always_shown = np.array([each.type in ("string", "relational") for each in data.attributes])
    is_weighted = data.is_weighted

    def lines(rows: slice) -> arrow.Array:
        if sparse:
            block = data.values[rows]
            is_shown = (block != 0) | np.signbit(block) | is_always_shown
            texts = glue("{", speller.sparse(rows, is_shown), "}")
        else:
            texts = speller.dense(rows, ",")
        return glue(texts, ",{", spell(data.weights[rows]), "}") if is_weighted else texts

    return lines


def _texts(data: Table, attribute: Attribute, dates: list[float]) -> list[str]:
    if attribute.type == "date":
        return list(map(DateFormat(attribute.date_format).format, dates))
    contents = data.contents_of(attribute)
    return bag_texts(attribute, contents) if attribute.type == "relational" else contents
