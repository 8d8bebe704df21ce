"""Calling a macro."""

from typing import Any

from smalpy.assembler.handlers import handles
from smalpy.assembler.macros import ComputedText, Macro
from smalpy.assembler.outcomes import Outcome, Reading, expand
from smalpy.assembler.state import Pass
from smalpy.source.stack import Block
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import Action, Opcode, OpType


class _Call:
    __slots__ = ("arguments", "block", "macro")

    def __init__(self, macro: Macro, arguments: tuple[Any, ...]) -> None:
        self.macro = macro
        self.arguments = arguments
        self.block: Block | None = None

    def with_texts(self, state: Pass) -> Outcome | None:
        """Call a macro that has no local names, and so expands alike each time."""
        if self.block is None:
            self.block = self.macro.expansion(state, self.arguments)
        return expand(state, self.block)

    def with_values(self, state: Pass) -> Outcome | None:
        texts = []
        readings: list[Reading] = []
        for each in self.arguments:
            if type(each) is str:
                texts.append(each)
                continue
            texts.append(each.text(state))
            if (symbol := each.symbol) and symbol.is_set and symbol.value is not None:
                readings.append((symbol, symbol.value))
            else:
                state.forgo_outcome()
        if state.frame.outcomes is not None:
            state.frame.outcomes.append(Outcome((), 0, tuple(readings)))
        return expand(state, self.macro.block_for(state, tuple(texts)))


@handles(OpType.CALL, raw=True)
def call(parser: Parser, macro: Opcode) -> Action:
    assert isinstance(macro, Macro)
    arguments = macro.style.arguments(parser, macro)
    made = _Call(macro, tuple(arguments))
    for argument in arguments:
        if type(argument) is ComputedText:
            return made.with_values
    return made.with_values if macro.body.local_names else made.with_texts
