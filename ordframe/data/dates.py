"""Dates as milliseconds since 1970 UTC, read and written by Java's SimpleDateFormat patterns."""

import re
from datetime import UTC, datetime, timedelta
from itertools import zip_longest

from ordframe.errors import DataError, excerpt

EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
EARLIEST, LATEST = (
    (end.replace(tzinfo=UTC) - EPOCH) // _MILLISECOND for end in (datetime.min, datetime.max)
)

# Java's English names, whatever the locale of this process.
_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July", "August"),
    *("September", "October", "November", "December"),
)
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_NAMES = {"M": _MONTHS, "E": _DAYS, "a": ("AM", "PM"), "G": ("AD",)}
_ZONE_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2,
    "EEST": 3, "JST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13, "EDT": -4, "EST": -5,
    "CDT": -5, "CST": -6, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8,
}  # fmt: skip
_ZONE = r"(?:GMT)?[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?|" + "|".join(_ZONE_HOURS)
_PIECE = re.compile(r"'((?:[^']|'')++)'|''|([A-Za-z])\2*|[^A-Za-z']+|'")
_NUMERIC_LETTERS = "yYMwWDdFuHkKhmsS"
_PLAIN_FIELDS = {"y": "year", "M": "month", "d": "day", "H": "hour", "m": "minute", "s": "second"}
_SYNONYMS = {"L": "M", "z": "Z"}


def to_datetime(milliseconds: float) -> datetime:
    """Return a stored date as a UTC datetime."""
    return EPOCH + int(milliseconds) * _MILLISECOND


def to_milliseconds(moment: datetime) -> float:
    """Return a datetime as it is stored. One with no zone counts as UTC."""
    aware = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    return float((aware - EPOCH) // _MILLISECOND)


class DateFormat:
    """A Java date pattern. As in Weka it is strict: there is no 30 February."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self._pieces = [self._piece(match) for match in _PIECE.finditer(pattern)]
        self._fields = [piece for piece in self._pieces if isinstance(piece, tuple)]
        neighbours = zip_longest(self._pieces, self._pieces[1:], fillvalue="")
        self._regex = re.compile("".join(_regex(*pair) for pair in neighbours), re.I | re.ASCII)

    def parse(self, text: str) -> float:
        """Return the milliseconds that `text` stands for, or raise `ValueError`."""
        match = self._regex.fullmatch(text)
        if not match:
            raise ValueError(text)
        parts = list(zip(self._fields, match.groups(), strict=True))
        fields = {letter: _field_value(letter, part) for (letter, _), part in parts}
        for (letter, width), part in parts:
            if letter in "yY" and width <= 2 and len(part) == 2:
                fields[letter] = _full_year(int(part), fields.get("M", 1), fields.get("d", 1))
        offset = timedelta(minutes=fields.pop("Z", 0) + fields.pop("X", 0))
        try:
            moment = _moment(fields)
            # Reading the fields back catches 13 PM, day 400 and a wrong day of the week.
            if any(_field_of(moment, letter) != value for letter, value in fields.items()):
                raise ValueError(text)
            return to_milliseconds(moment - offset)
        except OverflowError:
            raise ValueError(text) from None

    def format(self, milliseconds: float) -> str:
        """Return a date's text, in UTC."""
        moment = to_datetime(milliseconds)
        return "".join(
            piece if isinstance(piece, str) else _field_text(moment, *piece)
            for piece in self._pieces
        )

    def keeps(self, milliseconds: float) -> bool:
        """Whether a date's text reads back as the same date."""
        try:
            return self.parse(self.format(milliseconds)) == milliseconds
        except ValueError:
            return False

    def _piece(self, match: re.Match[str]) -> str | tuple[str, int]:
        """Return literal text, or a field's letter and width."""
        letter = _SYNONYMS.get(match[2], match[2])
        if match[0] == "'" or (letter and letter not in _NUMERIC_LETTERS + "EaGZX"):
            raise DataError(
                f"the date format {excerpt(self.pattern)} has a stray {excerpt(match[0])}. "
                "Use a Java pattern, such as yyyy-MM-dd."
            )
        return (letter, len(match[0])) if letter else (match[1] or match[0]).replace("''", "'")


def _is_number(letter: str, width: int) -> bool:
    return letter in _NUMERIC_LETTERS and not (letter == "M" and width > 2)


def _regex(piece: str | tuple[str, int], following: str | tuple[str, int]) -> str:
    if isinstance(piece, str):
        return re.escape(piece)
    letter, width = piece
    if _is_number(letter, width):
        # Only a number that touches the next one has a fixed width.
        touches = isinstance(following, tuple) and _is_number(*following)
        return rf" *+(\d{{{width}}})" if touches else r" *+(\d{1,9}+)"
    if letter in _NAMES:
        return f" *+({'|'.join(f'{name[:3]}(?:{name[3:]})?+' for name in _NAMES[letter])})"
    return f" *+((?>{_ZONE}))"


def _field_value(letter: str, text: str) -> int:
    if letter in "ZX":
        return _zone_minutes(text.upper())
    if not text.isdigit():
        return [name[:3].lower() for name in _NAMES[letter]].index(text[:3].lower()) + 1
    return int(text)


def _full_year(digits: int, month: int, day: int) -> int:
    """Place a two-digit year as Java does: in the century that began 80 years before today."""
    today = datetime.now(UTC)
    earliest = today.year - 80 + ((month, day) <= (today.month, today.day))
    return earliest + (digits - earliest) % 100


def _zone_minutes(text: str) -> int:
    if text in _ZONE_HOURS:
        return 60 * _ZONE_HOURS[text]
    offset = text.removeprefix("GMT").replace(":", "")
    return int(offset[:3]) * 60 + int(offset[0] + (offset[3:] or "0"))


def _moment(fields: dict[str, int]) -> datetime:
    hour = fields.get("h", fields.get("K", 0)) % 12 + 12 * (fields.get("a", 1) - 1)
    return _day(fields) + timedelta(
        hours=fields.get("H", fields.get("k", hour) % 24),
        minutes=fields.get("m", 0),
        seconds=fields.get("s", 0),
        milliseconds=fields.get("S", 0),
    )


def _day(fields: dict[str, int]) -> datetime:
    year, month = fields.get("y", fields.get("Y", 1970)), fields.get("M", 1)
    first = datetime(year, month, 1, tzinfo=UTC)
    weekday = fields.get("E", fields.get("u"))
    if "d" in fields:
        return first.replace(day=fields["d"])
    if "D" in fields:
        return first.replace(month=1) + timedelta(fields["D"] - 1)
    if "w" in fields or "W" in fields:
        start = _sunday(first.replace(month=1) if "w" in fields else first)
        return start + timedelta((weekday or 0) % 7, weeks=fields.get("w", fields.get("W", 1)) - 1)
    if weekday or "F" in fields:
        return first + timedelta(
            ((weekday or 0) - first.isoweekday()) % 7, weeks=fields.get("F", 1) - 1
        )
    return first


def _sunday(moment: datetime) -> datetime:
    """Return the start of the week. Week 1 is the one that holds the 1st, as in the US."""
    return moment - timedelta(moment.isoweekday() % 7)


def _field_of(moment: datetime, letter: str) -> int:
    if letter in _PLAIN_FIELDS:
        return int(getattr(moment, _PLAIN_FIELDS[letter]))
    match letter:
        case "S":
            return moment.microsecond // 1000
        case "h" | "k":
            hours = 12 if letter == "h" else 24
            return moment.hour % hours or hours
        case "K":
            return moment.hour % 12
        case "a":
            return moment.hour // 12 + 1
        case "E" | "u":
            return moment.isoweekday()
        case "D":
            return moment.timetuple().tm_yday
        case "F":
            return (moment.day + 6) // 7
        case "W":
            return (moment - _sunday(moment.replace(day=1))).days // 7 + 1
        case "Y" | "w":
            saturday = _sunday(moment) + timedelta(6)
            return saturday.year if letter == "Y" else (saturday.timetuple().tm_yday + 6) // 7
    return 1  # The era.


def _field_text(moment: datetime, letter: str, width: int) -> str:
    if letter in "ZX":
        return "Z" if letter == "X" else "+0000"
    value = _field_of(moment, letter)
    if not _is_number(letter, width):
        name = _NAMES[letter][value - 1]
        return name if width > 3 else name[:3]
    return str(value % 100 if letter in "yY" and width == 2 else value).zfill(width)
