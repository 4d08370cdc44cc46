"""Parse the declarations that come before the rows."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ordframe.data.attribute import Attribute
from ordframe.data.dates import DateFormat
from ordframe.data.formats.arff.tokens import BRACES, tokenize, unquote, weight
from ordframe.data.limits import MAX_NESTING
from ordframe.errors import DataError, at_line, excerpt, listing

# ARFF has no words for these two facts about a table's columns, so a comment ends the declaration.
NO_ORDER_COMMENT = "% labels in no known order"
ID_COMMENT = "% row ID, not a feature"

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|$)")
_DATA_KEYWORD = re.compile("@data", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    """The declarations, and where the rows begin."""

    relation: str
    attributes: list[Attribute]
    end: int
    """The position in the text just after the @data keyword."""
    last_line: int
    inputs: list[str]
    outputs: list[str]
    """The KEEL repository's dialect names the features and the target. ARFF itself does not."""


def parse_header(text: str) -> Header:
    """Return the header that `text` begins with."""
    parser = _Parser(text)
    try:
        return parser.header()
    except DataError as error:
        raise at_line(parser.line_number, error) from None


class _Parser:
    def __init__(self, text: str) -> None:
        self._text = text
        self._lines = _LINE.finditer(text)
        self._line = ""
        self._line_start = 0
        self.line_number = 0
        self._roles: dict[str, list[str]] = {"@input": [], "@output": []}

    def header(self) -> Header:
        tokens = self._next_statement("@relation")
        if len(tokens) != 2 or tokens[1] in BRACES:
            raise self._error("@relation takes one name, in quotes if it has spaces")
        attributes = self._attributes("@data", depth=0)
        keyword = _DATA_KEYWORD.search(self._text, self._line_start)
        assert keyword  # The attributes end at the line that begins with it.
        return Header(
            unquote(tokens[1]), attributes, keyword.end(), self.line_number, *self._roles.values()
        )

    def _next_statement(self, *keywords: str) -> list[str]:
        for match in self._lines:
            if match[0] or not self.line_number:
                self.line_number += 1
            self._line, self._line_start = match[1], match.start()
            if tokens := tokenize(self._line):
                if (
                    "@data" in keywords
                    and (role := tokens[0].lower().removesuffix("s")) in self._roles
                ):
                    self._roles[role] += map(unquote, tokens[1:])
                    continue
                if tokens[0].lower() not in keywords:
                    raise self._error(f"expected {' or '.join(keywords)}")
                return tokens
        raise DataError(f"the file ends before {keywords[-1]}. Is it a whole ARFF file?")

    def _attributes(self, closing: str, depth: int) -> list[Attribute]:
        attributes: dict[str, Attribute] = {}
        while (tokens := self._next_statement("@attribute", closing))[0].lower() != closing:
            if len(tokens) < 3 or tokens[1] in BRACES:
                raise self._error("@attribute takes a name and a type")
            name = unquote(tokens[1])
            if name in attributes:
                raise DataError(f"the attribute {excerpt(name)} is declared twice. Rename one.")
            attributes[name] = self._attribute(name, tokens[2], tokens[3:], depth)
        if not attributes:
            raise self._error("expected at least one @attribute")
        return list(attributes.values())

    def _attribute(self, name: str, kind: str, rest: list[str], depth: int) -> Attribute:
        has_order = not self._line.rstrip().endswith(NO_ORDER_COMMENT)
        is_id = self._line.rstrip().removesuffix(f" {NO_ORDER_COMMENT}").endswith(ID_COMMENT)
        match unquote(kind).lower().partition("[")[0]:
            case "numeric" | "real" | "integer":
                # A range such as [0,10] may follow. Weka does not hold values to it.
                numeric = Attribute(name, has_order=has_order, is_id=is_id)
                return _weighted(numeric, rest[rest.index("{") :] if "{" in rest else [])
            case "{":
                return replace(self._nominal(name, rest, has_order), is_id=is_id)
            case "string":
                return _weighted(Attribute(name, "string"), rest)
            case "date":
                return self._date(name, rest)
            case "relational":
                if depth == MAX_NESTING:
                    raise self._error(f"relational attributes nest at most {MAX_NESTING} deep")
                relational = _weighted(Attribute(name, "relational"), rest)
                return replace(relational, children=self._attributes("@end", depth + 1))
        raise DataError(
            f"{excerpt(kind)} is not a type. Use numeric, string, date, relational or "
            "{a,list,of,labels}, and put a name with spaces in quotes."
        )

    def _nominal(self, name: str, tokens: list[str], has_order: bool) -> Attribute:
        if "}" not in tokens or "{" in tokens[: (end := tokens.index("}"))]:
            raise self._error("the labels must end with } on the same line")
        labels = [unquote(token) for token in tokens[:end]]
        if repeated := [label for label, count in Counter(labels).items() if count > 1]:
            raise DataError(
                f"the label {listing(repeated)} is declared twice for {excerpt(name)}. "
                "Remove one, or put labels with spaces in quotes."
            )
        return _weighted(Attribute(name, "nominal", labels, has_order=has_order), tokens[end + 1 :])

    def _date(self, name: str, tokens: list[str]) -> Attribute:
        if not tokens or tokens[0] == "{":
            return _weighted(Attribute(name, "date"), tokens)
        if tokens[1:] and tokens[1] != "{":
            raise self._error("a date format with spaces or quotes must be in quotes")
        pattern = DateFormat(unquote(tokens[0])).pattern
        return _weighted(Attribute(name, "date", date_format=pattern), tokens[1:])

    def _error(self, problem: str) -> DataError:
        return DataError(f"{problem}, but the line reads {excerpt(self._line.strip())}.")


def _weighted(attribute: Attribute, rest: list[str]) -> Attribute:
    return replace(attribute, weight=weight(rest)) if rest else attribute
