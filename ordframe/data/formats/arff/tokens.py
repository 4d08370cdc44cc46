"""ARFF's words: how a line splits into tokens, and how text is quoted to make one."""

import re

from ordframe.errors import DataError, excerpt

MISSING = "?"
BRACES = ("{", "}")

# Commas, spaces and control characters separate tokens, and a run of them is one separator.
_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_WORD = r"""[^\x00-\x20,%'"{}]++"""
_TOKEN = re.compile(rf"""{_WORD}|{_QUOTED}|[{{}}]|[%'"].*""", re.DOTALL)
_CLOSED = re.compile(_QUOTED, re.DOTALL)
_LONE_VALUE = re.compile(rf"[\x00-\x20,]*+({_WORD}|{_QUOTED})[\x00-\x20,]*+", re.DOTALL)
_BARE = re.compile(r"""[^\x00-\x20,%'"{}\\\s\ufeff]+""")
_ESCAPE = re.compile(r"\\([0-3][0-7]{2}|[0-7]{1,2}|.)", re.DOTALL)
_ESCAPED = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_ESCAPES = str.maketrans(
    {chr(code): f"\\{code:03o}" for code in range(32)}
    | {"\n": r"\n", "\r": r"\r", "\t": r"\t", "\\": r"\\", "'": r"\'", '"': r"\"", "%": r"\%"}
)


def tokenize(line: str) -> list[str]:
    """Return a line's tokens, less any comment. Quoted ones keep their quotes."""
    tokens = _TOKEN.findall(line)
    if tokens and tokens[-1][0] == "%":
        tokens.pop()
    elif tokens and tokens[-1][0] in "'\"" and not _CLOSED.fullmatch(tokens[-1]):
        raise DataError(
            f"the quote in {excerpt(tokens[-1])} is never closed. Close it, or put a value that "
            "holds an apostrophe in double quotes."
        )
    return tokens


def lone_value(text: str) -> str:
    """Return the one value token that `text` consists of, or raise `ValueError`."""
    if match := _LONE_VALUE.fullmatch(text):
        return match[1]
    raise ValueError(text)


def unquote(token: str) -> str:
    """Return the text that a token stands for."""
    if token[0] not in "'\"":
        return token
    return _ESCAPE.sub(_unescape, token[1:-1]) if "\\" in token else token[1:-1]


def _unescape(match: re.Match[str]) -> str:
    escape = match[1]
    return chr(int(escape, 8)) if escape[0] in "01234567" else _ESCAPED.get(escape, escape)


def quote(text: str) -> str:
    """Return the token that stands for `text`."""
    return text if text != MISSING and _BARE.fullmatch(text) else f"'{text.translate(_ESCAPES)}'"


def number(token: str) -> float:
    """Return a token's number, or raise `ValueError`."""
    text = unquote(token)
    if "_" in text or not text.isascii():  # Python would read 1_000 and other scripts' digits.
        raise ValueError(text)
    return float(text)


def weight(tokens: list[str]) -> float:
    """Return the weight that ends a row or a declaration, from its tokens: braces and a number."""
    try:
        opening, token, closing = tokens
        if (opening, closing) == BRACES and 0 <= (value := number(token)) < float("inf"):
            return value
    except ValueError:
        pass
    raise DataError(
        f"{excerpt(''.join(tokens))} is not a weight. Write a number from 0 up, as in {{2}}."
    )
