"""What an instruction's behaviour shows: where it may go on, and what it writes."""

import ast
from collections.abc import Mapping, Sequence, Set
from enum import Enum, auto

from smalpy.assembler.target import Target
from smalpy.cpu.table.rows import Row
from smalpy.machine.behaviour.builder import PC, Builder
from smalpy.machine.behaviour.instructions import Behaviour, Instruction, behaviour_of, rows_of
from smalpy.machine.behaviour.notation import Routine, parse_routine
from smalpy.machine.behaviour.statements import (
    Assign,
    Fail,
    Load,
    ReadRegister,
    Service,
    Statement,
    Store,
    WriteRegister,
    walk,
)
from smalpy.machine.behaviour.terms import CHOICE, Node, Term


class Flow(Enum):
    CALL = auto()  # It may jump, and it keeps the address that follows it.
    RETURN = auto()  # It may jump to an address that it reads.
    OTHER = auto()


def flow_of(behaviour: Behaviour, instruction: Instruction) -> Flow:
    return flow_of_rows(behaviour, instruction.pc, instruction.rows)


def flow_of_rows(
    behaviour: Behaviour, this: int, rows: Sequence[tuple[Row, Mapping[str, int]]]
) -> Flow:
    builder = Builder(behaviour.model)
    following = builder.terms.variable(0, behaviour.model.pc_mask)
    pc = behaviour.translate(builder, this, following, rows)
    if pc is following:
        return Flow.OTHER
    statements = [*walk(builder.statements)]
    if _keeps(following, statements):
        return Flow.CALL
    read = [each.result for each in statements if isinstance(each, Load | ReadRegister | Service)]
    return Flow.OTHER if _sources([pc], statements).isdisjoint(read) else Flow.RETURN


def _keeps(address: Node, statements: Sequence[Statement]) -> bool:
    """Whether an address is stored, or is handed to the system."""
    kept = [each.value for each in statements if isinstance(each, Store | WriteRegister)]
    kept += [term for each in statements if isinstance(each, Service) for term in each.arguments]
    return address in _sources(kept, statements)


class FlowReader:
    """Where instructions may go on, as far as that is known without running them."""

    def __init__(self, target: Target) -> None:
        self._behaviour = behaviour_of(target)
        model = self._behaviour.model
        self.pc_mask = model.pc_mask
        leaving = {*model.services}
        for name, helper in model.helpers.items():  # A helper can call only earlier ones.
            if _may_leave(helper, leaving):
                leaving.add(name)
        self.straight_rows = {
            row
            for row in model.cpu.rows
            if row.does
            and not row.prefix_rank
            and not _may_leave(parse_routine(row.does, model.helpers, row.spec), leaving)
        }

    def successors(self, address: int, cells: Sequence[int]) -> tuple[int, list[int], bool] | None:
        """An instruction's size, where it may go on, and whether it waits for a return."""
        behaviour, model = self._behaviour, self._behaviour.model
        pc = address & model.pc_mask
        if not (parts := behaviour.parts(pc, cells[: behaviour.longest])):
            return None
        size = sum([part.decoded.form.size for part in parts])
        rows = rows_of(parts)
        following, segment, builder = pc + size & model.pc_mask, address - pc, Builder(model)
        ways = _ways(behaviour.translate(builder, pc, following, rows), builder.statements)
        if any(isinstance(each, Service) and each.name == "halt" for each in builder.statements):
            return size, [], False
        if self._changes_segment(builder.statements):
            ways &= {following}  # The other addresses are in a segment that is not known.
        is_call = following not in ways and self._is_call(pc, rows)
        places = sorted(ways | {following} if is_call else ways)
        return size, [segment + each for each in places], is_call or _may_stop(builder.statements)

    def jumps(
        self, pc: int, size: int, rows: Sequence[tuple[Row, Mapping[str, int]]]
    ) -> tuple[bool, list[int]]:
        """Whether an instruction may go elsewhere than to the next, and where, if known."""
        builder, following = Builder(self._behaviour.model), pc + size & self.pc_mask
        goes_to = self._behaviour.translate(builder, pc, following, rows)
        places = sorted(_ways(goes_to, builder.statements) - {following})
        if self._changes_segment(builder.statements):
            return True, []
        return goes_to != following, places

    def _changes_segment(self, statements: Sequence[Statement]) -> bool:
        segment = self._behaviour.model.code_segment
        written = (each.slot for each in walk(statements) if isinstance(each, WriteRegister))
        return segment is not None and segment.slot in written

    def _is_call(self, pc: int, rows: Sequence[tuple[Row, Mapping[str, int]]]) -> bool:
        builder = Builder(self._behaviour.model)
        following = builder.terms.variable(0, self.pc_mask)
        self._behaviour.translate(builder, pc, following, rows)
        return _keeps(following, [*walk(builder.statements)])


def _may_leave(routine: Routine, leaving: Set[str]) -> bool:
    """Whether its text sets the pc, calls one of some functions, or fails without a condition."""
    if PC in routine.assigned:
        return True
    for statement in routine.body:
        calls = [each.func for each in ast.walk(statement) if isinstance(each, ast.Call)]
        names = {each.id for each in calls if isinstance(each, ast.Name)}
        if names & leaving or (isinstance(statement, ast.Expr) and names & {"fault", "exception"}):
            return True
    return False


def _may_stop(statements: Sequence[Statement]) -> bool:
    """Whether they ask the system for something, or always fail."""
    asks = any(isinstance(each, Service) for each in walk(statements))
    return asks or any(isinstance(each, Fail) for each in statements)


def _ways(pc: Term, statements: Sequence[Statement]) -> set[int]:
    """The constants among the values that a term chooses from."""
    assignments = [each.values for each in walk(statements) if isinstance(each, Assign)]
    found: set[Term] = set()
    terms = [pc]
    while terms:
        term = terms.pop()
        if isinstance(term, Node) and term not in found:
            terms += term.operands[1:] if term.name == CHOICE else ()
            terms += [values[term] for values in assignments if term in values]
        found.add(term)
    return {term for term in found if isinstance(term, int)}


def written_slots(behaviour: Behaviour, instruction: Instruction) -> set[int] | None:
    """The slots of the registers that an instruction may write, or None if it may write any."""
    builder = Builder(behaviour.model)
    behaviour.translate(builder, instruction.pc, instruction.following, instruction.rows)
    slots = set()
    for each in walk(builder.statements):
        if isinstance(each, WriteRegister) and isinstance(each.slot, int):
            slots.add(each.slot)
        elif isinstance(each, WriteRegister | Service):
            return None
    return slots


def _sources(terms: list[Term], statements: Sequence[Statement]) -> set[Node]:
    """The nodes whose values flow into some terms. One that only chooses does not count."""
    assignments = [each.values for each in statements if isinstance(each, Assign)]
    found: set[Node] = set()
    while terms:
        term = terms.pop()
        if isinstance(term, Node) and term not in found:
            found.add(term)
            terms += term.operands[term.name == CHOICE :]
            terms += [values[term] for values in assignments if term in values]
    return found
