"""Assembling machine instructions."""

from collections.abc import Sequence

from smalpy.assembler.handlers import handles
from smalpy.assembler.outcomes import Outcome
from smalpy.assembler.state import Pass
from smalpy.cpu.encoder import Code
from smalpy.cpu.groups import Keywords
from smalpy.cpu.match import Match
from smalpy.cpu.matcher import Mnemonic
from smalpy.diagnostics.faults import Fault
from smalpy.syntax.expressions import Constant, Expression, Reference
from smalpy.syntax.parser import Parser
from smalpy.tables.addresses import Address
from smalpy.tables.opcodes import Action, Opcode, OpType
from smalpy.tables.values import Value

_DISTANCES_KEPT = 1000  # For each kind of jump.


class Instruction:
    """An instruction whose operands have matched. Its values choose among the forms."""

    __slots__ = ("expressions", "keywords", "match", "mnemonic")

    def __init__(
        self,
        mnemonic: Mnemonic,
        match: Match,
        keywords: Keywords,
        expressions: Sequence[Expression],
    ) -> None:
        self.mnemonic = mnemonic
        self.match = match
        self.keywords = keywords
        self.expressions = expressions

    def assemble(self, state: Pass) -> None:
        match = self.match
        if not (state.is_final or match.size_varies):
            state.put_object((), match.encoders[0].size)
        elif match.size_varies and state.target.sizing == "pad":
            state.put_object(*self._padded_code(state))
        else:
            items, size = self._code(state)
            state.put_object(items, size)

    def _code(self, state: Pass) -> Code:
        unknowns, match = state.unknowns, self.match
        values = []
        for expression in self.expressions:
            values.append(expression.evaluate(state))
        if state.unknowns != unknowns:
            if state.is_final:
                self._name_the_registers(state)
            return _blank(match.hopeful_size)
        encoder, code = match.encode(self.keywords, values, state)
        if not isinstance(code, tuple):
            from smalpy.assembler.instruction_faults import explain_misfit

            explain_misfit(state, code, self.mnemonic, encoder)
            return _blank(encoder.size)
        if warning := encoder.form.row.warning:
            span = state.statement.span
            state.error_in_line(Fault.DOUBTFUL_OPERAND, span, warning, severity="warning")
        return code

    def _padded_code(self, state: Pass) -> Code:
        """The first pass fixes the size, guessing at unknown names. The second pads to it."""
        sizes, target = state.job.padded_sizes, state.target
        state.stand_in = None if state.is_final else target.unknown_value
        items, size = self._code(state)
        state.stand_in = None
        if state.padded == len(sizes):
            sizes.append(size)
        room = sizes[state.padded]
        state.padded += 1
        if size > room:
            detail = f"it was given {room} bytes before its names were known, but needs {size}"
            state.error_in_line(Fault.GREW, state.statement.span, detail, "define them above it")
            items, size = _blank(room)
        return [*items, *[(1, target.padding_cell)] * (room - size)], room

    def _name_the_registers(self, state: Pass) -> None:
        """An undefined name where a register belongs is most likely a wrong register."""
        for position, field in self.match.register_holes:
            expression = self.expressions[position]
            if isinstance(expression, Reference) and expression.symbol.value is None:
                from smalpy.cpu.describe import describe_field

                hint = f"this operand must be {describe_field(field)}"
                state.report.explain(state.place, expression.symbol.name, hint)


class Jump:
    """A jump to a label, which keeps its code for each distance.

    While addresses settle most of them move, but few of the distances between neighbours do.
    """

    __slots__ = ("codes", "instruction", "label")

    def __init__(self, instruction: Instruction, label: Reference, codes: dict[int, Code]) -> None:
        self.instruction = instruction
        self.label = label
        self.codes = codes

    def assemble(self, state: Pass) -> None:
        target = self.label.symbol.value
        if type(target) is Address and state.base is None:
            code = self.codes.get(target - state.offset) or self._learn(target, state)
            if code:
                self.label.evaluate(state)  # This notes the use.
                state.put_object(code[0], code[1])
                return
        self.instruction.assemble(state)

    def _learn(self, target: Address, state: Pass) -> Code | None:
        _, code = self.instruction.match.encode(self.instruction.keywords, [target], state)
        if not isinstance(code, tuple):
            return None
        if len(self.codes) < _DISTANCES_KEPT:
            self.codes[target - state.offset] = code
        return code


def _blank(cells: int) -> Code:
    """A faulty instruction takes its room, so that one error causes no others."""
    return [(1, 0)] * cells, cells


@handles(OpType.INSTRUCTION, raw=True)
def instruction(parser: Parser, opcode: Opcode) -> Action:
    mnemonic: Mnemonic = opcode.options["mnemonic"]
    shapes = []
    expressions: list[Expression] = []
    for operand in opcode.reader.read():
        shapes.append(operand.shape)
        expressions += operand.expressions
    match, keywords = mnemonic.match(tuple(shapes))
    if parser.flaws or not match.encoders:
        return _faulty(parser, mnemonic, match)
    if match.size_varies:
        parser.sizes_vary = True
    if match.register_holes:
        _read_register_names(match, expressions)
    values: list[Value] = []
    for expression in expressions:
        if type(expression) is Constant:
            values.append(expression.value)
    if len(values) == len(expressions) and not match.depends_on_address:
        encoder, code = match.encode(keywords, values, opcode.options["site"])
        if isinstance(code, tuple) and not encoder.form.row.warning:
            return Outcome(code[0], code[1]).store
    parsed = Instruction(mnemonic, match, keywords, expressions)
    if match.is_jump and isinstance(label := expressions[0], Reference):
        jumps = opcode.options["jumps"]
        if jumps is not None:
            return Jump(parsed, label, jumps.setdefault((match, keywords), {})).assemble
    return parsed.assemble


def _read_register_names(match: Match, expressions: list[Expression]) -> None:
    """A register's name is that register, even if a label has it too."""
    for position, field in match.register_holes:
        expression = expressions[position]
        if not field.redefinable and isinstance(expression, Reference):
            number = field.by_upper_case.get(expression.symbol.name.upper())
            if number is not None:
                expressions[position] = Constant(number, expression.span)


def _faulty(parser: Parser, mnemonic: Mnemonic, match: Match) -> Action:
    if not match.encoders and all(flaw.fault is Fault.UNKNOWN_WORD for flaw in parser.flaws):
        parser.flaws.clear()  # No name would do here, so it helps more to say what would.
    has_flaws = bool(parser.flaws)
    size = match.encoders[0].size if match.encoders else mnemonic.usual_size

    def run(state: Pass) -> None:
        if state.is_final and not has_flaws:
            from smalpy.assembler.instruction_faults import explain_mismatch

            explain_mismatch(state, mnemonic)
        state.put_object(*_blank(size))

    return run
