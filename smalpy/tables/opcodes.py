"""The opcode table: directives, instructions and macros, each with a type."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from enum import StrEnum, auto
from typing import Any, NamedTuple

# What a statement does when it is assembled. It takes the pass, and may return its outcome.
# A test returns its verdict instead.
Action = Callable[[Any], object]

# Operations that the engine supplies. The blank keeps any program from spelling them.
END_OF_BLOCK = " end"
NO_OPERATION = " nothing"


class OpType(StrEnum):
    """Each type has one handler in `smalpy.assembler`. Syntax tables name them in lower case."""

    DATA = auto()
    ASCII = auto()
    EBCDIC = auto()
    TEXT = auto()
    ORIGIN = auto()
    BASE = auto()
    RESERVE = auto()
    FILL = auto()
    ALIGN = auto()
    TIMES = auto()
    BINARY = auto()
    ASSIGN = auto()
    CONSTANT = auto()
    EXTERNAL = auto()
    LIBRARY = auto()
    EXPORT = auto()
    COMMON = auto()
    START = auto()
    IF = auto()
    ELSEIF = auto()
    ELSE = auto()
    ENDIF = auto()
    MACRO = auto()
    ENDMAC = auto()
    REPEAT = auto()
    EXIT = auto()
    LOCAL = auto()
    DEFINE = auto()
    UNDEFINE = auto()
    MODE = auto()
    FLAG = auto()
    OPTION = auto()
    CPU = auto()
    USE = auto()
    END = auto()
    LIST = auto()
    LIST_SWITCH = auto()
    TITLE = auto()
    SUBTITLE = auto()
    PAGE = auto()
    ERROR = auto()
    NOTHING = auto()
    # The engine makes the rest itself.
    INSTRUCTION = auto()
    PREFIX = auto()
    UNSUPPORTED = auto()
    CALL = auto()
    OVERLOADS = auto()
    TEST = auto()
    END_OF_BLOCK = auto()
    UNKNOWN = auto()


TABLE_TYPES = list(OpType)[: list(OpType).index(OpType.INSTRUCTION)]


class Directive(NamedTuple):
    """A row of a syntax table: a type, and the options that its handler reads."""

    type: OpType
    options: Mapping[str, Any]


class Opcode:
    """One entry. It remembers the action for each operand text that it has parsed."""

    __slots__ = ("actions", "name", "options", "reader", "test", "type")

    def __init__(self, name: str, type: OpType, options: Mapping[str, Any]) -> None:
        self.name = name
        self.type = type
        self.options = options
        self.actions: dict[object, Action] = {}
        self.reader: Any = None  # What its handler has prepared for reading operands.
        self.test: Opcode | None = None  # How a conditional reads when a skip arrives at it.


class OpcodeTable:
    """The operations in force. Macros are defined afresh in each pass."""

    def __init__(self, directives: Mapping[str, Directive]) -> None:
        self.built_in = {name: Opcode(name, *row) for name, row in directives.items()}
        self.built_in[END_OF_BLOCK] = Opcode("END", OpType.END_OF_BLOCK, {})
        self.built_in[NO_OPERATION] = Opcode("", OpType.NOTHING, {})
        self.unknown = Opcode("", OpType.UNKNOWN, {})
        self.entries = dict(self.built_in)

    def forget_macros(self) -> None:
        self.entries = dict(self.built_in)
