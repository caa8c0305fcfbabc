import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam.errors import InputError
from phrasebeam.formats.pharaoh import read_alignments
from phrasebeam.ragged import Ragged
from phrasebeam.training.symmetrize import symmetrize

link_sets = st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=12)


def alignments(rows):
    links = np.array([link for row in rows for link in sorted(row)], np.int16).reshape(-1, 2)
    return Ragged.from_lengths(links, [len(row) for row in rows])


def plain_grow_diag_final_and(forward, reverse):
    kept = forward & reverse

    def unaligned(link):
        return [all(link[side] != other[side] for other in kept) for side in (0, 1)]

    size = None
    while size != len(kept):
        size = len(kept)
        for source, target in sorted((forward | reverse) - kept):
            around = {(source + down, target + right) for down in (-1, 0, 1) for right in (-1, 0, 1)}
            if any(unaligned((source, target))) and around & kept:
                kept.add((source, target))
    for link in sorted(forward) + sorted(reverse):
        if all(unaligned(link)):
            kept.add(link)
    return kept


@given(st.lists(st.tuples(link_sets, link_sets), max_size=4))
def test_each_method_equals_its_plain_definition(pairs):
    forward, reverse = (alignments([pair[side] for pair in pairs]) for side in (0, 1))
    for method, plain in {
        "grow-diag-final-and": plain_grow_diag_final_and,
        "intersection": set.intersection,
        "union": set.union,
        "forward": lambda forward, reverse: forward,
        "reverse": lambda forward, reverse: reverse,
    }.items():
        expected = alignments([plain(*pair) for pair in pairs])
        assert symmetrize(forward, reverse, method).tolist() == expected.tolist()


def test_grow_diag_final_and_equals_moses(shared):
    forward, reverse, expected = (
        read_alignments(shared / f"moses/extract/{name}.align")
        for name in ("forward", "reverse", "grow-diag-final-and")
    )
    assert symmetrize(forward, reverse).tolist() == expected.tolist()


def test_mistakes_are_refused():
    one, two = alignments([{(0, 0)}]), alignments([set(), set()])
    with pytest.raises(InputError, match="1 lines but the reverse ones have 2"):
        symmetrize(one, two)
    with pytest.raises(InputError, match="choose from grow-diag-final-and"):
        symmetrize(one, one, "grow")
