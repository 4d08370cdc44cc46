"""What only a workbook's XML tells: its size, and what is hidden or was never computed."""

import posixpath
import re
import zipfile
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from ordframe.data.limits import check_cells, check_expansion

MAX_SHEET_CELLS = 50_000_000


_CELL = re.compile(rb"""<(?:\w+:)?c [^<>]*?\br=["']([A-Za-z]{1,8})(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT = re.compile(rb"<si>(?:[^<]++|<(?!/?si>))*+")
_TEXT_USE = re.compile(rb't="s"[^<>]*+><v>(\d{1,12})<')
_FORMULA_CELL = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)><(?:\w+:)?f\b(?:[^<>]*/>|[^<>]*>[^<]*</[\w:]+>)(?:<(?:\w+:)?v>([^<]*))?"
)
_HIDDEN = re.compile(rb"""<(?:\w+:)?(col|row) ([^<>]*\bhidden=["'](?:1|true)["'][^<>]*)>""")
_SETTING = re.compile(rb"""(\w+)=["']([^"']*)""")
_ADDRESS = re.compile(rb"([A-Za-z]+)(\d+)")
_LAST_COLUMN = 16_384


class SheetFacts(NamedTuple):
    """Rows and columns count from 0."""

    hidden_columns: set[int]
    hidden_rows: set[int]
    is_filtered: bool
    uncomputed: list[tuple[int, int]]
    """The cells whose formula has no stored value."""


def sheet_facts(path: Path, name: str) -> SheetFacts:
    with zipfile.ZipFile(path) as archive:
        book = archive.read("xl/workbook.xml")
        content = archive.read(_part_of(name, book, archive.read("xl/_rels/workbook.xml.rels")))
    columns, rows = set[int](), set[int]()
    for kind, text in _HIDDEN.findall(content):
        settings = dict(_SETTING.findall(text))
        if kind == b"col":
            columns.update(
                range(int(settings[b"min"]) - 1, min(int(settings[b"max"]), _LAST_COLUMN))
            )
        elif b"r" in settings:
            rows.add(int(settings[b"r"]) - 1)
    formulas = [
        (dict(_SETTING.findall(text)), value) for text, value in _FORMULA_CELL.findall(content)
    ]
    # Some writers store 0 for every formula, and ask Excel to compute them all on opening.
    are_stand_ins = b'fullCalcOnLoad="1"' in book and all(value == b"0" for _, value in formulas)
    addresses = (
        _ADDRESS.fullmatch(settings.get(b"r", b""))
        for settings, value in formulas
        if are_stand_ins or (not value and settings.get(b"t") != b"str")
    )
    uncomputed = [(int(each[2]) - 1, _column_number(each[1]) - 1) for each in addresses if each]
    return SheetFacts(columns, rows, b"filterColumn" in content, uncomputed)


def address(row: int, column: int) -> str:
    """Return a cell's name, such as C5."""
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{letters}{row + 1}"


def _part_of(name: str, book: bytes, relations: bytes) -> str:
    sheets = ElementTree.fromstring(book).iterfind(".//{*}sheet")
    [sheet] = (each for each in sheets if each.get("name") == name)
    [link] = (value for key, value in sheet.items() if key.endswith("}id"))
    [target] = (
        each.get("Target", "")
        for each in ElementTree.fromstring(relations)
        if each.get("Id") == link
    )
    return posixpath.normpath(posixpath.join("/xl", target)).lstrip("/")


def check_size(path: Path) -> None:
    """Refuse early, since the reader holds a sheet's whole rectangle, and a copy of each text."""
    packed_size = path.stat().st_size
    with zipfile.ZipFile(path) as archive:
        check_expansion(packed_size, sum(part.file_size for part in archive.infolist()))
        parts = [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    lengths = dict(
        enumerate(len(text[0]) for part in parts for text in _SHARED_TEXT.finditer(part))
    )
    for part in parts:
        n_rows, letters = 0, set()
        for cell in _CELL.finditer(part):
            n_rows = max(n_rows, int(cell[2]))
            letters.add(cell[1])
        check_cells(n_rows, max(map(_column_number, letters), default=0), MAX_SHEET_CELLS)
        uses = _TEXT_USE.finditer(part)
        check_expansion(packed_size, sum(lengths.get(int(use[1]), 0) for use in uses))


def _column_number(letters: bytes) -> int:
    return sum(
        (code - ord("A") + 1) * 26**power for power, code in enumerate(letters.upper()[::-1])
    )
