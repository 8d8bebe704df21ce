"""Several macros of one name. A dialect says how a call chooses among them."""

from smalpy.assembler.macros.definition import Macro
from smalpy.assembler.operations import Operation
from smalpy.assembler.passes.state import Pass
from smalpy.tables.opcodes import OpType


class Overloads(Operation):
    """The entry of a name: its macros, and the instruction or directive that it may have been."""

    def __init__(self, macros: tuple[Macro, ...], built_in: Operation | None) -> None:
        super().__init__(macros[0].name, OpType.OVERLOADS, {})
        self.macros = macros
        self.built_in = built_in


def overload(state: Pass, macro: Macro) -> Operation:
    earlier = state.opcodes.get(macro.name)
    if not isinstance(earlier, Overloads):
        return Overloads((macro,), earlier)
    others = [each for each in earlier.macros if each.heading != macro.heading]
    return Overloads((macro, *others), earlier.built_in)


def is_expanding(state: Pass, macro: Macro) -> bool:
    frame = state.stack.frame
    while frame.block.line_numbers is not macro.line_numbers:
        if frame.parent is None:
            return False
        frame = frame.parent
    return True
