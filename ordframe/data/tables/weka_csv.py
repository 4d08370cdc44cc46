"""Read the CSV that Weka saves, which quotes cells as ARFF does."""

import re

from ordframe.data.arff.tokens import unquote

# Weka quotes only the cells that need it, so '(-inf-5]' is a label with its quotes.
_CELL = re.compile(r"(?<![^,\r\n])'(?=\??'|[^'\r\n]*[ ,\\{}])(?:[^'\"\\\r\n]++|\\.)*+'(?![^,\r\n])")
_WEKA_CSV = re.compile(rf"(?:[^'\"]++|{_CELL.pattern})*+")


def with_double_quotes(text: str) -> str:
    """Return text as standard CSV, if every quote in it is one that Weka would have written."""
    if "'" not in text or not _WEKA_CSV.fullmatch(text):
        return text
    return _CELL.sub(lambda cell: '"' + unquote(cell[0]).replace('"', '""') + '"', text)
