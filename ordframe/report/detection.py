"""What detection found, as plain sentences and for the terminal."""

from collections.abc import Sequence

from rich.text import Text

from ordframe.detection import Detection, OrderCheck, Swap
from ordframe.detection.evidence import LEAST_RESAMPLES
from ordframe.detection.resampling import LEAST_CASES
from ordframe.detection.result import Label
from ordframe.errors import counted
from ordframe.report.console import say, stdout, table_parts

_MOST_NAMED = 3
_MOST_CLASSES_IN_TABLE = 10
_LEAST_CORRELATION = 0.1
_LINE_IS_NO_RANKING = (
    "Lying along a line does not make classes a ranking: that depends on what they mean."
)


def headline(found: Detection) -> str:
    """Return the sentence that every output leads with: what the evidence allows one to say."""
    order = chain_text(found.order)
    match found.conclusion:
        case "ordered":
            return f"The classes are ordered: {order}."
        case "partly-ordered":
            return _partial_order(found)
        case "likely-ordered" if found.is_only_a_trend:
            return f"The classes probably follow a rough order. The best guess is {order}."
        case "likely-ordered":
            return f"The classes are probably ordered: {order}."
        case "not-ordered":
            return "The classes differ, but no single order fits them all."
        case "no-evidence":
            return "There is no evidence that the features put the classes in an order."
    if found.too_small and len(found.order) - len(found.too_small) < 3:
        cause = f"it takes three classes of at least {LEAST_CASES} {_cases(found)}"
    else:
        cause = f"it takes at least {LEAST_RESAMPLES} resamples"
    return f"The order was not tested against noise: {cause}."


def sentences(found: Detection) -> list[str]:
    """Return the findings, the headline first, without the `definition` and the notes."""
    return [
        headline(found),
        *_apart(found),
        *_too_small(found),
        *_support(found),
        *_tiers(found),
        *([_against_declared(found)] if found.is_finding else []),
        *([_proposal(found.proposed)] if found.proposed else []),
        *_chains(found),
        *(_features(found) if found.is_finding else []),
        *([_LINE_IS_NO_RANKING] if found.is_finding else []),
        *(_verdict(found) if found.conclusion == "untested" else []),
    ]


def definition(found: Detection) -> list[str]:
    """Return the published verdict as small print, since it may seem to contradict the evidence.

    Where there is no evidence to contradict, because nothing was tested, it is among `sentences`.
    """
    return [] if found.conclusion == "untested" else _verdict(found)


def chain_text(labels: Sequence[Label]) -> str:
    """Return 'a < b < c'."""
    return " < ".join(map(str, labels))


def show(found: Detection) -> None:
    """Print the findings, the matrix if it is small, the settings and the notes."""
    first, *others = sentences(found)
    say(first, "bold")
    for sentence in others:
        say(sentence)
    say()
    if len(found.order) <= _MOST_CLASSES_IN_TABLE:
        _show_matrix(found)
    say(f"Measure: {found.measure}. Scale: {found.scale}. Seed: {found.seed}.", "dim")
    for note in [*definition(found), *found.notes]:
        say(note, "dim")


def _partial_order(found: Detection) -> str:
    doubts = [
        f"{_and(tier)} may {'swap' if len(tier) == 2 else 'change places'}"
        for tier in found.tiers
        if len(tier) > 1
    ]
    order = chain_text(found.order)
    if not doubts:
        return f"The classes follow an order only roughly: {order}."
    if len(found.tiers) < 3 or len(doubts) > _MOST_NAMED:
        return f"The classes follow an order only roughly, and neighbours may swap: {order}."
    return f"The classes are ordered, except that {', and '.join(doubts)}: {order}."


def _apart(found: Detection) -> list[str]:
    if found.stands_apart is None:
        return []
    return [f"The class {found.stands_apart} stands apart from the others, which makes no order."]


def _cases(found: Detection) -> str:
    return "rows" if found.group_counts is None else "groups"


def _too_small(found: Detection) -> list[str]:
    if not found.too_small:
        return []
    opening = f"Too few {_cases(found)} to place with any certainty: {_and(found.too_small)}."
    if found.group_counts is None:
        return [] if found.support is None else [opening]
    return [
        f"{opening} A class in fewer than {LEAST_CASES} groups cannot be told from the quirks of "
        "those groups, however many rows it has."
    ]


def _support(found: Detection) -> list[str]:
    if found.support is None:
        return []
    subject = "The same order" if found.is_finding else "The best-fitting order"
    if found.too_small:
        subject += " of the other classes"
    if not found.is_finding:
        subject += f", {chain_text([c for c in found.order if c not in found.too_small])},"
    return [
        f"{subject} came back in {found.support:.0%} of {counted(found.resamples, 'resample')}."
    ]


def _tiers(found: Detection) -> list[str]:
    if found.conclusion != "likely-ordered" or not 1 < len(found.tiers) < len(found.order):
        return []
    blocks = [f"({_and(tier)})" if len(tier) > 1 else tier[0] for tier in found.tiers]
    sentence = f"Only these tiers keep their order throughout: {chain_text(blocks)}."
    # An order that is picked to fit the noise within two clusters can pass for a trend.
    may_be_clusters = found.is_only_a_trend and len(blocks) == 2
    return [sentence, "They may be no more than two clusters."] if may_be_clusters else [sentence]


def _against_declared(found: Detection) -> str:
    declared = found.declared
    if declared is None:
        return "No order is declared, and the data cannot tell which end is the lowest."
    if found.is_declared_order:
        return "That is the declared order."
    opening = f"That is not the declared order, {chain_text(declared.order)}"
    if declared.is_refuted:
        return f"{opening}, which the data contradict."
    return f"{opening}, but the data do not rule that out."


def _proposal(check: OrderCheck) -> str:
    subject = f"The proposed order {chain_text(check.order)}"
    fit = "is an ordinal arrangement" if check.is_arrangement else f"has {_violations(check)}"
    if check.holds_in is None:
        return f"{subject} {fit}; it was not tested against noise."
    outcome = "confirmed" if check.is_confirmed else "refuted" if check.is_refuted else "unproven"
    return f"{subject} is {outcome}: it holds in {check.holds_in:.0%} of the resamples, and {fit}."


def _chains(found: Detection) -> list[str]:
    # Any three classes make a chain, and among many triples some hold up by luck.
    shortest = 3 if found.conclusion == "not-ordered" else 4
    named = [
        chain_text(chain.order)
        for chain in found.chains[:_MOST_NAMED]
        if chain.is_confirmed and shortest <= len(chain.order) < len(found.order)
    ]
    return [f"Some of the classes do form an ordered chain: {'; '.join(named)}."] if named else []


def _features(found: Detection) -> list[str]:
    named = [
        f"{feature.name} ({feature.correlation:+.2f})"
        for feature in found.features[:_MOST_NAMED]
        if abs(feature.correlation) >= _LEAST_CORRELATION
    ]
    return [f"The order correlates most with {_and(named)}."] if named else []


def _verdict(found: Detection) -> list[str]:
    opening = f"By the published definition, which ignores noise, the verdict is {found.verdict}"
    order = "" if found.is_finding else f" ({chain_text(found.order)})"
    if found.verdict == "ordinal":
        return [f"{opening}{order}."]
    if found.verdict == "ambiguous":
        return [f"{opening}{order}: {'; '.join(map(_swap, found.swaps))}."]
    share = f"{found.violation_share:.2%}" if found.violation_share >= 1e-4 else "under 0.01%"
    return [f"{opening}.", f"The nearest order{order} is {share} off, with {_violations(found)}."]


def _swap(swap: Swap) -> str:
    blocks = [f"({chain_text(each)})" if len(each) > 1 else each[0] for each in swap.blocks]
    if len(blocks) == 2:
        return f"{_and(blocks)} can swap"
    if swap.any_order:
        return f"{_and(blocks)} can come in any order"
    return f"{chain_text(blocks)} can be reversed"


def _violations(fit: Detection | OrderCheck) -> str:
    worst = fit.violations[0]
    triple = chain_text([worst.first, worst.middle, worst.last])
    which = "worst: " if fit.n_violations > 1 else ""
    return f"{counted(fit.n_violations, 'violating triple')} ({which}{triple})"


def _and(items: Sequence[object]) -> str:
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def _show_matrix(found: Detection) -> None:
    counts = dict(zip(found.classes, found.counts, strict=True))
    # Numbered columns keep the table narrow, however long the labels are.
    places = [f"#{place + 1}" for place in range(len(found.order))]
    rows = [
        [place, label, f"{counts[label]:,}", *map(_score, scores)]
        for place, label, scores in zip(places, found.order, found.ordered_matrix, strict=True)
    ]
    for part in table_parts(["", "class", "rows", *places], rows, left=2, tight=True):
        stdout.print(part)
        say()


def _score(value: float) -> Text:
    return Text(f"{value:.0f}" if 100 <= value < 1e6 else f"{value:.3g}", "" if value else "dim")
