import pytest

from rlcourse.commands.review.typed import Refused, read_number


@pytest.mark.parametrize("text", ["2.5", "2,5", "২.৫", "২,৫", " 2.50 ", "+2.5", "02.5"])
def test_a_score_may_be_typed_in_any_usual_way(text):
    assert read_number(text, 0, 4) == 2.5


@pytest.mark.parametrize("text", ["4.01", "25", "-1", "−১", "৫"])
def test_a_score_out_of_range_is_refused_and_not_cut(text):
    with pytest.raises(Refused, match="from 0 to 4"):
        read_number(text, 0, 4)


@pytest.mark.parametrize("text", ["", "two", "nan", "inf", "1e0", "2.5.1", "2 5", "1_0", "1,000"])
def test_what_is_not_plainly_a_number_is_refused(text):
    with pytest.raises(Refused, match="not a number"):
        read_number(text, 0, 2000)
