"""One run of a program: the move that it is making, and how the last one ended."""

from smalpy.machine.debugger.control import Debugger
from smalpy.machine.debugger.slices import SlicedMove
from smalpy.machine.debugger.views import Snapshot
from smalpy.workbench.debugging_records import Move, Progress, RunState

_SLICE = 0.015  # Seconds. Other requests, such as the editor's, wait no longer than this.


class Run:
    def __init__(self, debugger: Debugger) -> None:
        self.debugger = debugger
        self.move: SlicedMove | None = None
        self._note_state()

    def _note_state(self) -> None:
        """What differs from this state has just changed."""
        self.before = Snapshot(self.debugger)
        self.registers_before = self.debugger.machine.registers()

    @property
    def state(self) -> RunState:
        stop = self.debugger.machine.stop
        if stop and not stop.can_go_on:
            return "ended"
        if not self.move or self.move.is_done:
            return "paused"
        return "waiting" if self.move.is_waiting else "running"

    def begin(self, move: Move) -> None:
        debugger = self.debugger
        self.pause()
        self._note_state()
        self.move = None
        if move == "back":
            debugger.back()
            return
        plans = {
            "run": debugger.plan_run,
            "step": debugger.plan_steps,
            "over": debugger.plan_lines,
            "out": debugger.plan_finish,
        }
        self.move = SlicedMove(debugger, plans[move]())

    def advance(self, most_steps: int | None) -> Progress:
        if self.move:
            self.move.advance(_SLICE, most_steps)
        return Progress(state=self.state, steps=self.debugger.machine.steps)

    def pause(self) -> None:
        if self.move and not self.move.is_done:
            self.move.abandon()
