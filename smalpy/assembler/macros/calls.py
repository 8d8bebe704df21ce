"""Calling a macro."""

from smalpy.assembler.macros.arguments import Argument
from smalpy.assembler.macros.definition import Macro
from smalpy.assembler.operations import Action, Operation
from smalpy.assembler.passes.state import Pass
from smalpy.syntax.parser import Parser


class _Call:
    """A call whose arguments are the same in every pass and on any line."""

    __slots__ = ("_macro", "_texts")

    def __init__(self, macro: Macro, texts: tuple[str, ...]) -> None:
        self._macro = macro
        self._texts = texts

    def expand(self, state: Pass) -> None:
        state.stack.push(self._macro.block_for(state, self._texts))


class _ComputedCall:
    """A call with an argument that a pass must work out."""

    __slots__ = ("_arguments", "_macro")

    def __init__(self, macro: Macro, arguments: tuple[Argument, ...]) -> None:
        self._macro = macro
        self._arguments = arguments

    def expand(self, state: Pass) -> None:
        texts: list[str] = []
        for each in self._arguments:  # In CPython 3.11 a comprehension costs a call.
            texts.append(each if isinstance(each, str) else each.text(state))
        state.stack.push(self._macro.block_for(state, tuple(texts)))


def call(parser: Parser, macro: Operation) -> Action:
    assert isinstance(macro, Macro)
    arguments = macro.style.arguments(parser, macro)
    texts: list[str] = []
    for argument in arguments:
        if not isinstance(argument, str):
            return _ComputedCall(macro, tuple(arguments)).expand
        texts.append(argument)
    return _Call(macro, tuple(texts)).expand
