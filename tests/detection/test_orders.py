"""The exact algorithms against brute force over every permutation."""

from itertools import combinations, permutations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import ordframe as of
from ordframe.detection.nearest import nearest_order, quick_order


class Lookup(of.LSM):
    """Scores from a table, for classes of one row that holds their number."""

    def __init__(self, table):
        self.table = table

    def separability(self, a, b):
        return self.table[int(a[0, 0]), int(b[0, 0])]


def detect_in(table, **options):
    classes = np.arange(len(table))
    measure = Lookup(np.array(table, dtype=float))
    return of.detect(classes[:, None], classes, measure=measure, scale="none", **options)


def total_violation(m, order):
    return sum(
        max(0, m[i, k] - m[i, j]) + max(0, m[k, j] - m[i, j]) for i, k, j in combinations(order, 3)
    )


def is_strict(m, order):
    return all(m[i, j] > max(m[i, k], m[k, j]) for i, k, j in combinations(order, 3))


def is_arrangement(m, order):
    return all(m[i, j] >= max(m[i, k], m[k, j]) for i, k, j in combinations(order, 3))


@st.composite
def tied_matrices(draw, most=6):
    """Shuffled arrangements full of ties, some with a few scores spoiled."""
    n = draw(st.integers(3, most))
    m = np.zeros((n, n))
    for gap in range(1, n):
        for i in range(n - gap):
            rise = draw(st.sampled_from([0, 0, 1]))
            m[i, i + gap] = max(m[i, i + gap - 1], m[i + 1, i + gap]) + rise
    for i, j in draw(st.lists(st.sampled_from(list(combinations(range(n), 2))), max_size=4)):
        m[i, j] = draw(st.integers(0, 3))
    shuffled = draw(st.permutations(range(n)))
    return (m + m.T)[np.ix_(shuffled, shuffled)]


def assert_verdict_is_brute_force(m, found):
    valid = {order for order in permutations(range(len(m))) if is_arrangement(m, order)}
    assert found.verdict == {0: "not-ordinal", 2: "ordinal"}.get(len(valid), "ambiguous")
    if valid:
        assert reachable(found) == valid
    if tuple(range(len(m))) in valid:
        assert found.is_declared_order


def reachable(found):
    """Return the orders that the listed swaps and reversal lead to."""
    orders = {tuple(found.order)}
    for swap in found.swaps:
        block_of = {label: place for place, block in enumerate(swap.blocks) for label in block}
        places = range(len(swap.blocks))
        moves = list(permutations(places)) if swap.any_order else [places, places[::-1]]
        for order, move in product(list(orders), moves):
            moved = iter(
                sorted(filter(block_of.__contains__, order), key=lambda c: move[block_of[c]])
            )
            orders.add(tuple(next(moved) if label in block_of else label for label in order))
    return orders | {order[::-1] for order in orders}


@settings(max_examples=250)
@given(tied_matrices())
def test_verdict_and_swaps_equal_brute_force(m):
    assert_verdict_is_brute_force(m, detect_in(m))


def test_every_four_class_matrix_of_three_scores():
    for scores in product([0, 1, np.inf], repeat=6):
        m = np.zeros((4, 4))
        m[np.triu_indices(4, 1)] = scores
        assert_verdict_is_brute_force(m + m.T, detect_in(m + m.T))


@given(tied_matrices())
def test_nearest_order_has_the_least_violation(m):
    found = detect_in(m)
    least = min(total_violation(m, order) for order in permutations(range(len(m))))
    assert found.violation == total_violation(m, found.order) == least
    assert {(each.first, each.middle, each.last): each.amount for each in found.violations} == {
        triple: total_violation(m, triple)
        for triple in combinations(found.order, 3)
        if not is_arrangement(m, triple)
    }


@given(st.integers(4, 6), st.integers(0, 10**6))
def test_chains_are_the_longest(n, seed):
    m = np.triu(np.random.default_rng(seed).random((n, n)), 1)
    m += m.T
    chains = [
        c for size in range(3, n + 1) for c in permutations(range(n), size) if is_strict(m, c)
    ]
    longest = {min(c, c[::-1]) for c in chains if len(c) == len(chains[-1])}
    listed = {min(tuple(c.order), tuple(c.order[::-1])) for c in detect_in(m).chains}
    assert listed <= longest
    assert len(listed) == min(len(longest), 10)


@pytest.mark.parametrize(("gap", "verdict"), [(1e-10, "ambiguous"), (1e-8, "ordinal")])
@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
def test_ties_are_relative(gap, verdict, unit):
    m = np.array([[0, 1, 2 + 2 * gap], [1, 0, 2], [2 + 2 * gap, 2, 0]]) * unit
    assert detect_in(m).verdict == verdict


def noisy_line(n, noise, seed):
    random = np.random.default_rng(seed)
    ranks = random.permutation(n)
    errors = np.triu(random.random((n, n)) * noise, 1)
    return np.abs(ranks[:, None] - ranks) + errors + errors.T, np.argsort(ranks)


@pytest.mark.parametrize("seed", range(4))
def test_search_beyond_the_exact_limit_leaves_no_better_move(seed):
    m, truth = noisy_line(18, 6, seed)
    order = nearest_order(m).tolist()
    violation = total_violation(m, order)
    assert violation <= total_violation(m, truth) + 1e-9
    for place in range(len(order)):
        moved = [*order[:5], *order[6:]]
        moved.insert(place, order[5])
        assert violation <= total_violation(m, moved) + 1e-9


def test_quick_order_finds_an_arrangement_of_many_classes():
    m, truth = noisy_line(40, 0.9, 0)
    assert quick_order(m).tolist() in (truth.tolist(), truth[::-1].tolist())


def test_one_stray_among_many_classes_leaves_the_chain_of_the_rest():
    m, truth = noisy_line(30, 0.5, 0)
    stray = truth[10]
    m[stray] = m[:, stray] = np.random.default_rng(0).random(30) * 5
    m[stray, stray] = 0
    rest = [each for each in truth if each != stray]
    assert detect_in(m).chains[0].order in (rest, rest[::-1])


def test_a_proposed_order_is_checked():
    m = [[0, 1, 2, 3], [1, 0, 1, 2], [2, 1, 0, 1], [3, 2, 1, 0]]
    assert detect_in(m, propose=[3, 1, 0]).proposed.is_arrangement
    wrong = detect_in(m, propose=["0", "3", "1"]).proposed
    assert (wrong.order, wrong.is_arrangement, wrong.violation) == ([0, 3, 1], False, 2 + 1)
