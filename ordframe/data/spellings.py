"""Tell a stray spelling, as Low is among low, from a label of its own, as Aa is beside AA."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from ordframe.data.labels import folded, places_in
from ordframe.errors import DataError, excerpt, listing

_MOST_STRAY_SHARE = 0.1
_LEAST_WORD_LETTERS = 3

Counts = Mapping[str, int]
"""How many cells hold each spelling."""


def usual_spellings(name: str, counts: Counts, listed: Sequence[str] = ()) -> dict[str, str]:
    """Return the usual spelling for each stray one. A label that the user `listed` is no stray."""
    if listed:
        place_of = dict(zip(counts, places_in(list(counts), listed).tolist(), strict=True))
        groups = _groups([text for text in counts if place_of[text] >= 0], place_of.get)
    else:
        groups = _groups(counts, folded)
        if _does_case_matter(name, groups, counts):
            groups = _groups(counts, _without_spacing)
    usual = [max(group, key=lambda text: (text in listed, counts[text], text)) for group in groups]
    pairs = zip(groups, usual, strict=True)
    return {text: spelling for group, spelling in pairs for text in group if text != spelling}


def _does_case_matter(name: str, groups: list[list[str]], counts: Counts) -> bool:
    """Judge the column as a whole, since one person or program wrote all of it."""
    in_case = [group for group in groups if len(set(map(_without_spacing, group))) > 1]
    # A typing slip is rare, so only the spellings that are common can show a system.
    common = [_common(group, counts) for group in in_case]
    if any(sum(not _is_ordinary(text) for text in group) > 1 for group in common):
        return True  # ABcd and abcD
    if any(_repeats_a_letter(group[0]) for group in in_case):
        return True  # AA and Aa
    contested = [group for group in common if len(set(map(_without_spacing, group))) > 1]
    if not contested or any(all(map(_is_word, group)) for group in contested):
        return False
    raise DataError(
        f"in {excerpt(name)}, {listing(contested[0])} could be one label or several. Spell them "
        "alike, or keep them apart with --nominal."
    )


def _groups(texts: Iterable[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    groups = defaultdict(list)
    for text in texts:
        groups[key(text)].append(text)
    return [group for group in groups.values() if len(group) > 1]


def _common(group: list[str], counts: Counts) -> list[str]:
    total = sum(counts[text] for text in group)
    return [text for text in group if counts[text] > max(1, _MOST_STRAY_SHARE * total)]


def _without_spacing(text: str) -> str:
    return folded(text, keeps_case=True)


def _is_ordinary(text: str) -> bool:
    """Whether it is cased as people write a word."""
    return text in (text.lower(), text.upper(), text.title(), text.capitalize())


def _is_word(text: str) -> bool:
    return _is_ordinary(text) and sum(map(str.isalpha, text)) >= _LEAST_WORD_LETTERS


def _repeats_a_letter(text: str) -> bool:
    """Whether it is one letter over and over, as grades and genotypes are."""
    letters = [character for character in text.casefold() if character.isalpha()]
    return len(letters) > 1 == len(set(letters))
