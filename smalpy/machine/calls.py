"""The chain of subroutine calls that a run is in."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from smalpy.machine.behaviour.flow import Flow, flow_of
from smalpy.machine.behaviour.instructions import Site

if TYPE_CHECKING:
    from smalpy.machine.processor import Processor

_DEEPEST = 100_000  # A program that goes deeper is using calls as jumps.
_MOST_UNWOUND = 8  # One return may leave so many routines, whose addresses the program popped.


class Call(NamedTuple):
    """A call that has not returned. It never changes, so a checkpoint can share it."""

    address: int  # Of the instruction that made it.
    start: int  # The location of the routine.
    back: int  # The location that it will return to.
    depth: int
    outer: Call | None
    notes: object = None  # For a subclass of `CallStack`.


class CallStack:
    """Calls and returns are told by their behaviour, so a table needs to say nothing of them."""

    # A region keeps the registers to itself, so it cannot serve a subclass that reads them.
    needs_steps = False

    def __init__(self, machine: Processor) -> None:
        self.innermost: Call | None = None
        self.on_return: Callable[[], None] | None = None
        self._machine = machine

    def __iter__(self) -> Iterator[Call]:
        call = self.innermost
        while call:
            yield call
            call = call.outer

    @property
    def depth(self) -> int:
        return self.innermost.depth if self.innermost else 0

    def follow(self, site: Site) -> None:
        """Have a new site report where it goes, if it may call or return."""
        machine, instruction = self._machine, site.instruction
        flow = flow_of(machine.behaviour, instruction)
        back = site.following

        def run(*arguments: object) -> int:
            self.before_jump(site.address)
            machine.pc = instruction.run(*arguments)
            if (location := machine.location) != back and flow is Flow.CALL:
                self.enter(site.address, back, location)
            elif location != back:
                self.notice_return(location)
            return machine.pc

        if flow is not Flow.OTHER:
            site.run, site.calls, site.returns = run, flow is Flow.CALL, flow is Flow.RETURN
            site.needs_step |= self.needs_steps

    def routine_of(self, call: Call) -> int:
        """The address of the routine that was called."""
        return self._machine.program_address(self._machine.model.address_of(call.start))

    def before_jump(self, address: int | None) -> None:
        """A call or a return may come next, from an instruction or else from the system."""

    def notice_interrupt(self) -> None:
        """The innermost call is a handler, or has been broken into by one."""

    def enter(self, address: int, back: int, start: int) -> None:
        """The machine has just come to the start of a routine."""
        outer = self.innermost
        outer = outer if outer and outer.depth < _DEEPEST else None
        fields = address, start, back, outer.depth + 1 if outer else 1, outer, None
        self.innermost = tuple.__new__(Call, fields)  # `Call(...)` would take twice as long.

    def notice_return(self, location: int) -> None:
        """The machine has jumped to a location that it worked out, which may be a return."""
        call, unwound = self.innermost, 1
        while call and call.back != location:
            call, unwound = call.outer if unwound < _MOST_UNWOUND else None, unwound + 1
        if call:
            self.leave(call)

    def leave(self, call: Call) -> None:
        """A call has returned, and any inside it have ended with it."""
        self.innermost = call.outer
        if self.on_return:
            self.on_return()
