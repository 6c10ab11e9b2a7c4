"""One synchronous sweep."""

from rlcourse.bank.source import Source
from rlcourse.solve import solve
from rlcourse.solvers.value_iteration import value_iteration

from ..shared.backup_mistakes import NO_AXIS, SWEEP_MISTAKES
from ..shared.backups import sweep
from ..shared.cases import sweep_cases
from ..shared.working import backup_working

source = Source.of(__file__)

EXERCISE = source.exercise(
    reference=sweep,
    cases=sweep_cases,
    working=backup_working,
    may_not_call=[value_iteration, solve],
    mistakes=[*SWEEP_MISTAKES, NO_AXIS],
)
