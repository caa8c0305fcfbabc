import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam.formats.columns import float_column, paste, probability_column
from phrasebeam.formats.decimals import parse_floats
from phrasebeam.strings import split

FLOAT32 = st.floats(width=32, allow_nan=False, allow_infinity=False)


def parse(text):
    return parse_floats(split(f"{text}\n".encode()), np.arange(1))[0]


@given(FLOAT32, st.sampled_from(["g", ".17g", "+E", ".30f", ".0f"]))
def test_numbers_are_read_as_python_reads_them(value, style):
    text = format(value, style)
    assert parse(text) == pytest.approx(float(text), rel=1e-14, abs=0)


@given(st.text("0123456789.eE+-infx,", min_size=1, max_size=4) | st.sampled_from(["-Infinity", "INF"]))
def test_only_numbers_are_numbers(text):
    try:
        expected = float(text)
    except ValueError:
        expected = np.nan
    assert parse(text) == pytest.approx(expected, nan_ok=True)


@given(st.lists(FLOAT32))
def test_written_floats_read_back_exactly(values):
    assert [np.float32(text) for text in float_column(np.array(values, np.float32)).split()] == values


@given(st.lists(st.floats(-99, 5, width=32), min_size=1))
def test_written_probabilities_give_their_logs_back(logs):
    read = np.log([float(text) for text in probability_column(np.array([logs], np.float32)).split()])
    assert read.astype(np.float32) == pytest.approx(np.array(logs), rel=0, abs=1e-13)


def test_short_numbers_stay_short():
    logs = np.log([[0.222222, 1, 2.718], [2.39142e-09, 0.00025, np.exp(-100)]]).astype(np.float32)
    assert probability_column(logs) == b"0.222222 1 2.718\n2.39142e-9 0.00025 0\n"
    assert float_column(np.array([-99, -100, -0.0, -1.25], np.float32)) == b"-99\n-100\n0\n-1.25\n"


def test_exponents_and_points_stand_where_they_should():
    values = np.array([1e-4, 1e-5, 999999.94, 1e6, 12345678, 1.5e10, -3.4028235e38, 1e-45], np.float32)
    assert (
        float_column(values).split()
        == b"0.0001 1e-5 999999.94 1e6 12345678 1.5e10 -3.4028235e38 1.4013e-45".split()
    )


def test_paste_keeps_empty_cells():
    assert paste([b"a\n\nccc\n", b"\n2\n3\n"], b", ") == b"a, \n, 2\nccc, 3\n"
