"""Digital Research's ASM and MAC, and what M80 and others added."""

from typing import TYPE_CHECKING

from smalpy.assembler.deferred import deferred
from smalpy.dialects.composed import ComposedDialect
from smalpy.dialects.dri import conditions, data, m80
from smalpy.dialects.dri.directives import bit_0, list_switch
from smalpy.dialects.dri.lines import DriSplitter
from smalpy.syntax.table import Syntax
from smalpy.tables.opcodes import OpType

if TYPE_CHECKING:
    from smalpy.assembler.macros.definition import MacroStyle


def install(dialect: ComposedDialect, syntax: Syntax) -> None:
    dialect.conditions["bit-0"] = bit_0
    dialect.macro_styles["mac"] = _macro_style
    iteration = deferred("dialects.dri.macros", "iteration")
    dialect.iterations["items"] = dialect.iterations["characters"] = iteration
    dialect.handlers[OpType.LIST_SWITCH] = list_switch
    conditions.install(dialect)
    data.install(dialect)
    m80.install(dialect)
    if syntax.splitter == "dri":
        dialect.splitter = DriSplitter


def _macro_style() -> "MacroStyle":
    from smalpy.dialects.dri.macros import MAC

    return MAC
