"""Parse rows token by token. This defines what every row means."""

import math
import re
import threading
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np

from ordframe.arrays import Floats
from ordframe.data.attribute import Attribute
from ordframe.data.dates import DateFormat
from ordframe.data.formats.arff.tokens import BRACES, MISSING, number, tokenize, unquote, weight
from ordframe.data.limits import check_cells
from ordframe.data.storage import RowBlocks
from ordframe.data.table import Table
from ordframe.errors import DataError, at_line, counted, excerpt, listing

_NO_ROW = re.compile(r"[\x00-\x20,]*+(%.*)?", re.DOTALL)


class RowParser:
    """Turns lines into rows of floats, and keeps the texts and bags that the floats refer to."""

    def __init__(self, attributes: list[Attribute]) -> None:
        self.attributes = attributes
        self.contents: dict[str, list[Any]] = {}
        self._bag_rows = 0
        self._lock = threading.Lock()
        self._converters = [self._converter(attribute) for attribute in attributes]
        self.labelless = [
            position
            for position, each in enumerate(attributes)
            if each.type == "nominal" and not each.labels
        ]

    def table(self, relation: str, cells: Floats | RowBlocks, weights: Floats) -> Table:
        """Return rows from this parser as a `Table`."""
        return Table(relation, self.attributes, cells, weights, self.contents)

    def parse(
        self, lines: Sequence[str], first_line: Callable[[], int] = lambda: 1
    ) -> tuple[Floats, Floats]:
        """Return the rows on these lines, and their weights. Only an error needs `first_line`."""
        places = [at for at, line in enumerate(lines) if not _NO_ROW.fullmatch(line)]
        check_cells(len(places), len(self.attributes))
        values, weights = np.zeros((len(places), len(self.attributes))), np.ones(len(places))
        values[:, self.labelless] = np.nan  # They have no first label for an omitted value.
        for row, place in enumerate(places):
            try:
                tokens = tokenize(lines[place])
                parse = self._sparse if tokens[0] == "{" else self._dense
                if rest := parse(tokens, lines[place], values[row]):
                    weights[row] = weight(rest)
            except DataError as error:
                raise at_line(first_line() + place, error) from None
        return values, weights

    def value(self, position: int, token: str) -> float:
        """Return what a token stands for in a column."""
        if token == MISSING:
            return math.nan
        try:
            return self._converters[position](token)
        except DataError:
            raise
        except (KeyError, ValueError):
            raise _bad_value(self.attributes[position], unquote(token)) from None

    def _dense(self, tokens: list[str], line: str, row: Floats) -> list[str]:
        count = min(
            (tokens.index(brace) for brace in BRACES if brace in tokens), default=len(tokens)
        )
        if count != len(row):
            raise self._wrong_length(tokens[:count], line)
        row[:] = list(map(self.value, range(count), tokens))
        return tokens[count:]

    def _sparse(self, tokens: list[str], line: str, row: Floats) -> list[str]:
        end = tokens.index("}") if "}" in tokens else 0
        if end % 2 == 0 or "{" in tokens[1:end]:
            raise DataError(
                f"{excerpt(line.strip())} is not a sparse row. Write {{index value, index value}}."
            )
        previous = -1
        for token, value in zip(tokens[1:end:2], tokens[2:end:2], strict=True):
            text = unquote(token)
            position = int(text) if text.isascii() and text.isdigit() and len(text) < 19 else -1
            if not previous < position < len(row):
                raise DataError(
                    f"the sparse index {excerpt(text)} is out of place. Indices must rise, and "
                    f"lie from 0 to {len(row) - 1}."
                )
            row[position] = self.value(position, value)
            previous = position
        return tokens[end + 1 :]

    def _wrong_length(self, tokens: list[str], line: str) -> DataError:
        width = len(self.attributes)
        problem = f"{excerpt(line.strip())} has {counted(len(tokens), 'value')} instead of {width}"
        if len(tokens) > width:
            return DataError(
                f"{problem}, so {excerpt(tokens[width])} is left over. Remove it, or put values "
                "with spaces or commas in quotes."
            )
        return DataError(
            f"{problem}, so {excerpt(self.attributes[len(tokens)].name)} has none. Keep each row "
            "on one line, and write ? for a missing value: ,, is only a separator."
        )

    def _converter(self, attribute: Attribute) -> Callable[[str], float]:
        match attribute.type:
            case "numeric":
                return number
            case "nominal":
                codes = {label: code for code, label in enumerate(attribute.labels)}
                return lambda token: codes[unquote(token)]
            case "date":
                parse = lru_cache(maxsize=4096)(DateFormat(attribute.date_format).parse)
                return lambda token: parse(unquote(token))
        # Code 0, which an omitted sparse value has, is the empty string or the empty bag.
        make: Callable[[str], object] = str
        if attribute.type == "relational":
            make = partial(RowParser(attribute.children)._bag, attribute.name)
        contents = self.contents[attribute.name] = [make("")]
        return partial(self._content_code, {"": 0}, contents, make)

    def _content_code(
        self, codes: dict[str, int], contents: list[Any], make: Callable[[str], object], token: str
    ) -> int:
        text = unquote(token)
        with self._lock:
            if text not in codes:
                contents.append(make(text))
                codes[text] = len(codes)
            return codes[text]

    def _bag(self, name: str, text: str) -> Table:
        lines = split_lines(text)
        self._bag_rows += len(lines)
        check_cells(self._bag_rows, len(self.attributes))
        try:
            return self.table(name, *self.parse(lines))
        except DataError as error:
            inner = str(error).replace("line", "row", 1)
            raise DataError(f"in the bag {excerpt(name)}, {inner}") from None


def split_lines(text: str) -> list[str]:
    """Split at LF, CR and CRLF alone: to ARFF, Unicode's other line ends are letters."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _bad_value(attribute: Attribute, text: str) -> DataError:
    value, name = excerpt(text), excerpt(attribute.name)
    if attribute.type == "nominal":
        return DataError(
            f"{value} is not a label of {name}. Declare it, or use {listing(attribute.labels)}."
        )
    kind = "a number" if attribute.type == "numeric" else f"a date as {attribute.date_format!r}"
    return DataError(f"{name} needs {kind}, not {value}. Correct it, or write ? for missing.")
