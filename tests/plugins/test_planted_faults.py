"""The kit against faults that were written without sight of its checks."""

import pytest

from ordframe.testing import verify
from planted_faults import filters, learners, measures, metrics, second_round

MODULES = measures, learners, filters, metrics, second_round
# Sound plugins do these things too, so the kit can only point them out.
ONLY_A_TRAIT = {
    measures.FirstRowsOnly: "row order invariant",
    measures.MisalignedLabels: "label invariant",
    measures.SinglePrecisionTable: "precise far from zero",
    learners.HidesKeptRows: "kept rows declared",
    second_round.HidesItsRows: "kept rows declared",
}
# It gives the same bins as a filter that fills each gap with the median.
UNSEEN = {filters.MissingBecomesHigh}
FAULTY = [cls for module in MODULES for cls in module.FAULTY]
SOUND = [
    cls
    for module in MODULES
    for cls in vars(module).values()
    if isinstance(cls, type) and cls.__module__ == module.__name__ and cls not in FAULTY
]


def named(cls):
    return f"{cls.__module__.rpartition('.')[2]}.{cls.__name__}"


@pytest.mark.parametrize("cls", [c for c in FAULTY if c not in {*ONLY_A_TRAIT, *UNSEEN}], ids=named)
def test_a_fault_fails_a_check(cls):
    assert verify(cls, shrink=False).failures


@pytest.mark.parametrize("cls", ONLY_A_TRAIT, ids=named)
def test_a_lawful_fault_shows_as_a_trait(cls):
    assert verify(cls, shrink=False).traits[ONLY_A_TRAIT[cls]].status == "no"


@pytest.mark.parametrize("cls", SOUND, ids=named)
def test_the_sound_bases_pass(cls):
    assert verify(cls, examples=20).failures == []
