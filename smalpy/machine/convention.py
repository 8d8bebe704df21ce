"""Checking that every call gives back the registers that a callee must keep."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from smalpy.diagnostics.suggest import closest
from smalpy.errors import UsageError
from smalpy.machine.behaviour.flow import written_slots
from smalpy.machine.behaviour.instructions import Site
from smalpy.machine.behaviour.model import Model
from smalpy.machine.calls import Call, CallStack
from smalpy.machine.machine import Machine
from smalpy.machine.noise import scramble_registers
from smalpy.machine.program import symbols_of
from smalpy.machine.stops import ConventionError, Reason

# The registers that a callee keeps, each with the amount by which it must come back changed.
Convention = Mapping[str, int]


def read_convention(model: Model, entries: Iterable[str] | None = None) -> Convention:
    """Read entries such as `s0` or `R6-1`. With None, read those in the CPU's table."""
    if entries is None and not model.callee_saved:
        raise UsageError("this CPU has no one calling convention; list the registers to keep")
    names = {name.upper(): name for name in model.registers.shown}
    convention = {}
    for entry in model.callee_saved if entries is None else entries:
        match = re.fullmatch(r"\s*(\S+?)\s*(?:([-+])\s*(\d{1,9})\s*)?", entry)
        name = match[1].removeprefix(model.syntax.register_prefix).lstrip("$") if match else ""
        if not match or name.upper() not in names:
            guess = closest(name, names.values())
            hint = f"; did you mean {guess}?" * bool(guess)
            raise UsageError(f"there is no register {entry} for a callee to keep{hint}")
        convention[names[name.upper()]] = int(match[2] + match[3]) if match[2] else 0
    return convention


def check_calls(
    machine: Machine, convention: Convention, is_called: bool, trusted: Collection[str] = ()
) -> None:
    """Have a new machine stop at a breach. Code from the `trusted` files is never blamed."""
    machine.calls = _CheckedCalls(machine, convention, trusted)
    if is_called:
        # A register that starts as 0 would hide a routine that clears it or counts it down.
        scramble_registers(machine, convention)


class _Ledger(NamedTuple):
    """What is known of the kept registers in one call. Like a `Call`, it never changes."""

    before: Mapping[str, int]  # Their values before the instruction that made the call.
    entry: Mapping[str, int]  # And after it, which differ where a call pushes.
    writers: Mapping[str, int]  # For each that has left its value, the instruction that did it.
    excused: frozenset[str]  # Those changed by code that this routine does not answer for.


class _CheckedCalls(CallStack):
    """A tail call is a jump, so what it goes to is checked as part of the routine that made it."""

    needs_steps = True

    def __init__(self, machine: Machine, convention: Convention, trusted: Collection[str]) -> None:
        super().__init__(machine)
        self._convention = convention
        self._all = frozenset(convention)
        units = machine.program.units
        self._trusted = {at for unit in units if unit.path in trusted for at in unit.cells}
        own = [unit for unit in units if unit.path not in trusted]
        self._symbols = symbols_of(own) if units else machine.program.symbols
        self._before: Mapping[str, int] = {}
        self._jumper: int | None = None

    def _values(self) -> dict[str, int]:
        read, state = self._machine.model.registers.read, self._machine.state
        return {name: read(state, name) for name in self._convention}

    def follow(self, site: Site) -> None:
        machine = self._machine
        slots = written_slots(machine.behaviour, site.instruction)
        names = [
            name
            for name in self._convention
            if slots is None
            or any(part.slot in slots for part in machine.model.registers.named[name])
        ]
        usual = site.run
        super().follow(site)
        if names and site.run is usual:
            site.run, site.needs_step = self._noting_writes(site, names), True

    def _noting_writes(self, site: Site, names: Sequence[str]) -> Callable[..., int]:
        machine, usual = self._machine, site.run

        def run(*arguments: object) -> int:
            pc = usual(*arguments)
            for name in names if self.innermost else ():
                ledger = self._ledger()
                has_left = machine[name] != ledger.entry[name]
                if has_left != (name in ledger.writers):
                    writers = {**ledger.writers, name: site.address}
                    if not has_left:
                        del writers[name]
                    self._keep(ledger._replace(writers=writers))
            return pc

        return run

    def _ledger(self, call: Call | None = None) -> _Ledger:
        call = call or self.innermost
        assert call and isinstance(call.notes, _Ledger)
        return call.notes

    def _keep(self, ledger: _Ledger) -> None:
        assert self.innermost
        self.innermost = self.innermost._replace(notes=ledger)

    def before_jump(self, address: int | None) -> None:
        self._before, self._jumper = self._values(), address

    def enter(self, address: int, back: int, start: int) -> None:
        super().enter(address, back, start)
        # What the system calls is the main program, which has no caller's values to keep.
        is_main = self._jumper is not None and not self._machine.program.is_users(self._jumper)
        self._keep(_Ledger(self._before, self._values(), {}, self._all if is_main else frozenset()))

    def notice_interrupt(self) -> None:
        self._excuse(self._all)

    def _excuse(self, names: frozenset[str]) -> None:
        if self.innermost and names:
            ledger = self._ledger()
            self._keep(ledger._replace(excused=ledger.excused | names))

    def leave(self, call: Call) -> None:
        machine, ledger, now = self._machine, self._ledger(call), self._values()
        writers: dict[str, int] = {}
        excused: frozenset[str] = frozenset()
        for each in self:  # Calls that were really jumps end here too.
            writers.update(self._ledger(each).writers)
            excused |= self._ledger(each).excused
            if each is call:
                break
        changed = set()
        for name, offset in self._convention.items():
            if self._is_kept(name, offset, ledger, now):
                continue
            writer = writers.get(name, self._jumper)
            if name not in excused and writer is not None and self._is_blamed(writer):
                raise ConventionError(Reason.FAULT, self._breach(call, name, writer), writer)
            if not self._is_kept(name, 0, ledger, now):
                changed.add(name)
        super().leave(call)
        # With the stack pointer astray, the caller cannot restore anything that it saved.
        is_astray = not changed.isdisjoint(machine.model.stack_pointers)
        self._excuse(self._all if is_astray else frozenset(changed))

    def _is_kept(self, name: str, offset: int, ledger: _Ledger, now: Mapping[str, int]) -> bool:
        """It may be seen from inside the routine or from outside, since a return may pop."""
        inside, outside = self._before[name] - ledger.entry[name], now[name] - ledger.before[name]
        if offset in (inside, outside):
            return True
        size = 1 << self._machine.model.registers.bits_of(name)
        return offset % size in (inside % size, outside % size)

    def _is_blamed(self, address: int) -> bool:
        return self._machine.program.is_users(address) and address not in self._trusted

    def _breach(self, call: Call, name: str, writer: int) -> str:
        written, offset = self._machine.written, self._convention[name]
        # The names in a trusted file are private, so the routine is then known by the culprit.
        start = self.routine_of(call)
        routine = self._label_before(start if self._is_blamed(start) else writer)
        duty = f"keep {name}"
        if offset:
            duty = f"return with {name} {'higher' if offset > 0 else 'lower'} by {abs(offset)}"
        cause = "this line changed it" if writer != self._jumper else "it returns here"
        entry, left = written(self._ledger(call).entry[name]), written(self._before[name])
        return f"{routine} must {duty}, but {cause}: it was {entry} on entry, and {left} on return"

    def _label_before(self, address: int) -> str:
        machine = self._machine
        labels = {
            value: name
            for name, value in reversed(self._symbols.items())
            if name in machine.program.labels and value <= address
        }
        return labels[max(labels)] if labels else f"the routine at {machine.written(address)}"
