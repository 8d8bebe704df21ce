"""Making a move a little at a time, for a front end that has other work to do."""

from collections.abc import Callable
from time import perf_counter

from smalpy.machine.debugger.control import Debugger, Plan
from smalpy.machine.machine import Machine
from smalpy.machine.stops import Reason, Stop

# The clock is read after each batch of steps. Steps differ a hundredfold in cost, so a batch grows
# and shrinks to take about this many seconds.
_BATCH_TIME = 0.004
_FIRST_BATCH, _LARGEST_BATCH = 256, 32_768


class SlicedMove:
    """It has no limit of steps. If the program wants input, it can go on once there is some."""

    def __init__(self, debugger: Debugger, plan: Plan) -> None:
        self.is_done = False
        self.stop: Stop | None = None
        self._debugger, self._plan = debugger, plan
        self._end = next(plan)
        self._batch = _FIRST_BATCH

    @property
    def is_waiting(self) -> bool:
        return not self.is_done and self.stop is not None

    def advance(self, seconds: float, allow: Callable[[Machine, int], int]) -> bool:
        """Go on for a time. Say whether `allow`, which paces the steps, held the move back."""
        machine, now = self._debugger.machine, perf_counter()
        deadline = now + seconds
        while not self.is_done and now < deadline:
            if self._end is not None:
                count = min(max(self._end - machine.steps, 1), self._batch)
            elif not (count := allow(machine, self._batch)):
                self.stop = None
                return True
            machine.max_steps = max(machine.max_steps, machine.work)  # Nor is there one of work.
            self.stop = self._debugger.take_steps(count)
            if self.stop and self.stop.reason is Reason.NO_INPUT:
                machine.type(b"")  # This takes back the step that found no input.
                break
            if self.stop or (self._end is not None and machine.steps >= self._end):
                self._ask_plan()
            began, now = now, perf_counter()
            if now - began > _BATCH_TIME:
                self._batch = max(self._batch // 2, 1)
            elif count == self._batch:
                self._batch = min(2 * count, _LARGEST_BATCH)
        return False

    def abandon(self) -> None:
        self._plan.close()
        self.is_done, self.stop = True, None

    def _ask_plan(self) -> None:
        try:
            self._end, self.stop = self._plan.send(self.stop), None
        except StopIteration as done:
            self.is_done, self.stop = True, done.value
