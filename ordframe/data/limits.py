"""The largest inputs that are read, and the checks that refuse larger ones early."""

from ordframe.errors import DataError

MAX_CELLS = 500_000_000
MAX_BYTES = 4 * 10**9
MAX_EXPANSION = 100
"""How many times its size a compressed file may become, once past `FREE_EXPANSION_BYTES`."""
FREE_EXPANSION_BYTES = 250 * 10**6
MAX_NESTING = 8


def check_cells(n_rows: int, n_columns: int, limit: int = MAX_CELLS) -> None:
    """Refuse a table that is too large to hold as a dense array."""
    if n_rows * n_columns > limit:
        raise DataError(
            f"{n_rows:,} rows of {n_columns:,} columns are past the limit of {limit:,} cells. "
            "Use fewer rows or columns."
        )


def expansion_limit(packed_size: int) -> int:
    """Return the number of bytes that a compressed file of this size may expand to."""
    return min(MAX_BYTES, max(FREE_EXPANSION_BYTES, MAX_EXPANSION * packed_size))


def check_expansion(packed_size: int, size: int) -> None:
    """Refuse content that is too large, or out of all proportion to its compressed size."""
    if size > MAX_BYTES:
        raise DataError(
            f"its content is past the limit of {MAX_BYTES // 10**9} GB. Use fewer rows or columns."
        )
    if size > (limit := expansion_limit(packed_size)):
        raise DataError(
            f"it expands past {limit // 10**6:,} MB, the limit for a compressed file of its size. "
            "Save it uncompressed."
        )
