"""A package that the sandbox lacks costs marks only where an answer needs it. That is flagged."""

import pytest
from grading.classroom import ALL, SWEEP, WAVE, Work, linux, marked, passed

pytestmark = linux


def using(code, cell=WAVE):
    return Work().add("set-up", "import not_installed as pd, math").write(cell, code)


def inside_sweep(line):
    return Work().source(SWEEP).replace("    new = ", f"    {line}\n    new = ", 1)


NOT_NEEDED = {
    "shown in a later cell": using("display(pd.DataFrame([1]).style.format('{}'))\nOLD"),
    "printed by an answer": using(inside_sweep("print(pd.Series(V))"), SWEEP),
    "imported beside another": using("wave_arrival = math.floor(7.5)"),
    "a plot inside an answer": using(
        inside_sweep("from plotly.express import line; line(V).show()"), SWEEP
    ),
    "a fallback": using("try:\n    import nor_this\nexcept ImportError:\n    wave_arrival = 7"),
}
NEEDED = {
    "as the value": (using("wave_arrival = pd.Series([7]).max()"), WAVE),
    "in a list": (using("wave_arrival = [pd.NA]"), WAVE),
    "in a sum": (using("wave_arrival = 1 + pd.six()"), WAVE),
    "in a condition": (using("wave_arrival = 7 if pd.notna(1) else 5"), WAVE),
    "read from a plot": (using("import plotly\nwave_arrival = plotly.count()"), WAVE),
    "as a result": (using("def sweep(*case):\n    return pd.best(case)", SWEEP), SWEEP),
}


@pytest.mark.parametrize("case", NOT_NEEDED)
def test_an_answer_that_does_not_need_the_package_earns_its_marks(case):
    result = marked(NOT_NEEDED[case])
    assert (passed(result), result.notes) == (ALL, [])


@pytest.mark.parametrize("case", NEEDED)
def test_an_answer_that_needs_the_package_is_flagged(case):
    work, name = NEEDED[case]
    result = marked(work)
    assert name not in passed(result)
    assert [note.status for note in result.notes if note.about == name] == ["outside"]
