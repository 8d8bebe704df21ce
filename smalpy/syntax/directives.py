"""The `[directives]` of a syntax table. docs/tables.md says what each option means."""

from typing import Any

from smalpy.tables.opcodes import ENGINE_TYPES, Directive, OpType
from smalpy.tables.tablefile import Section

_TESTS = ("nonzero", "minus-one", "bit-0", "flag-set", "flag-clear")

# The options of each type, by their defaults. A tuple lists the choices, the default first.
_OPTIONS: dict[OpType, dict[str, Any]] = {
    OpType.DATA: {
        "width": 1,
        "range": ("either-sign", "any-sign", "cut"),
        "strings": ("value", "characters"),
        "blanks_separate": False,
    },
    OpType.ORIGIN: {"known": False, "label_after": False},
    OpType.RESERVE: {"known": False},
    OpType.CONSTANT: {"resolved": False},
    OpType.IF: {"test": _TESTS},
    OpType.ELSEIF: {"test": _TESTS},
    OpType.MACRO: {"style": ("borrowed", "smal", "mac")},
    OpType.REPEAT: {"over": ("count", "items", "characters")},
    OpType.FLAG: {"set": True},
    OpType.OPTION: {"words": {}},
    OpType.USE: {"bare": False, "suffix": ""},
    OpType.END: {"start": False},
    OpType.PAGE: {"size": False},
    OpType.LIST_SWITCH: {"on": True},
    OpType.TITLE: {"quoted": False},
}


def read_directives(table: Section) -> dict[str, Directive]:
    directives = {}
    for spelling, row in table.rows("directives", "type").items():
        kind = OpType(row.choice("type", [each for each in OpType if each not in ENGINE_TYPES]))
        options = {
            key: row.choice(key, usual, usual[0]) if type(usual) is tuple else row.get(key, usual)
            for key, usual in {"borrowed": False, **_OPTIONS.get(kind, {})}.items()
        }
        if kind is OpType.DATA:
            row.number("width", 1, 1, 8)
        if kind is OpType.OPTION:
            options["words"] = {
                word.upper(): (effect.strings("set"), effect.strings("clear"))
                for word, effect in row.rows("words").items()
            }
        row.finish()
        directives[spelling] = Directive(kind, options)
    return directives
