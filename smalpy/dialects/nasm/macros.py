"""NASM's multi-line macros: numbered parameters, `%%labels`, and one name for several counts."""

import re
from collections.abc import Sequence

from smalpy.assembler.macros.arguments import Argument
from smalpy.assembler.macros.definition import (
    Body,
    Formal,
    Heading,
    Macro,
    MacroStyle,
    literal,
)
from smalpy.assembler.macros.overloads import Overloads, is_expanding, overload
from smalpy.assembler.operations import Action, Operation
from smalpy.assembler.parsing import action_for
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.dialects.nasm.calls import Calls
from smalpy.dialects.nasm.preprocessor import TOKEN
from smalpy.source.statement import ParseFault, Statement
from smalpy.syntax.parser import Parser
from smalpy.tables.opcodes import OpType

_HEADING = r"([\w.?@$#~]+)\s+(\d{1,3})(?:\s*-\s*(\d{1,3}|\*))?(\+)?(?:\.nolist)?\s*(.*)"
_SLOT = r""""[^"]*"|'[^']*'|`[^`]*`|%%(?=[\w.?@$])|%\+?(\d+)|%\{\{(\d+)\}\}"""
_ANY_NUMBER = 1000


def _split(text: str) -> list[str]:
    """Split at commas outside strings and braces. A trailing comma adds an empty argument."""
    arguments: list[str] = []
    depth = start = column = 0
    for token in TOKEN.findall(text):
        if token == "," and depth <= 0:
            arguments.append(text[start:column])
            start = column + 1
        elif token in ("{", "}"):
            depth += 1 if token == "{" else -1
        column += len(token)
    return [*arguments, text[start:]] if text else []


def _unbraced(argument: str) -> str:
    argument = argument.strip()
    return argument[1:-1] if argument[:1] + argument[-1:] == "{}" else argument


def _heading(parser: Parser) -> Heading | None:
    """A formal's name is its default. Its kind says whether it must be given, or takes the rest."""
    text = parser.rest()
    match = re.fullmatch(_HEADING, text)
    if match is None or ((match[3] or "").isdigit() and int(match[3]) < int(match[2])):
        detail = "write a name and a count of parameters, such as 2, 1-3 or 1+"
        parser.faults.append(ParseFault(Fault.NAME_EXPECTED, (0, len(text)), detail))
        return None
    name, least, most, greedy, defaults = match.groups("")
    count = _ANY_NUMBER if most == "*" else int(most or least)
    formals = [Formal("", "required")] * int(least)
    given = _split(defaults)
    if len(given) > count - int(least) and not (greedy and count > int(least)):
        detail = "there are more defaults than optional parameters"
        parser.faults.append(ParseFault(Fault.SURPLUS_ARGUMENTS, match.span(5), detail))
    formals += [Formal(text, "default") for text in _texts(given, count - int(least))]
    formals = [*formals, *[Formal("", "optional")] * count][:count]
    if greedy:
        formals.append(Formal("", "rest"))
    folded = name.upper()
    is_built_in = folded in parser.mnemonics or folded in parser.syntax.directives
    return Heading(folded if is_built_in else name, tuple(formals), name)


def _texts(arguments: list[str], count: int) -> list[str]:
    """At most so many texts. The last takes in all the rest."""
    if len(arguments) > count:
        arguments = [*arguments[: count - 1], ",".join(arguments[count - 1 :])] if count else []
    return [_unbraced(argument) for argument in arguments]


def _takes(heading: Heading, count: int) -> bool:
    kinds = [formal.kind for formal in heading.formals]
    return kinds.count("required") <= count and (count <= len(kinds) or kinds[-1:] == ["rest"])


def _arguments(parser: Parser, macro: Macro) -> list[Argument]:
    """The first is `%0`, which is how many there are."""
    given = _split(parser.text)
    if _ends_in_comma(given):
        span = len(parser.text) - 1, len(parser.text)
        parser.warn(Fault.DOUBTFUL_OPERAND, span, "this comma is dropped; write {} to pass nothing")
    texts = _bound(given, macro)
    count = sum(formal.kind != "rest" for formal in macro.heading.formals)
    return [str(len(texts)), *texts, *[""] * (count - len(texts))]


def _bound(given: list[str], macro: Macro) -> list[str]:
    """The arguments of a call, and then the defaults of the rest."""
    formals = [formal for formal in macro.heading.formals if formal.kind != "rest"]
    texts = _texts(given[:-1] if _ends_in_comma(given) else given, len(formals))
    rest = formals[len(texts) :]
    if rest and rest[0].kind != "required":
        texts += [formal.name for formal in rest if formal.kind == "default"]
    return texts


def _ends_in_comma(arguments: Sequence[str]) -> bool:
    return len(arguments) > 1 and not arguments[-1]


class _RotatingBody(Body):
    """A body with %rotate in it. It keeps `%1` and the like, for the preprocessor to replace."""


def _body(state: Pass, statements: Sequence[Statement], heading: Heading) -> Body:
    count = sum(formal.kind != "rest" for formal in heading.formals)
    unique = f"..@{{{count + 1}}}."
    rotates = any(
        (entry := state.opcodes.get(each.operation)) and entry.type is OpType.ROTATE
        for each in statements
    )

    def slot(match: re.Match[str]) -> str:
        if number := match[1] or match[2]:
            if len(number) > 3 or number != str(int(number)):
                return match[0]  # `%00` is no parameter, and is reported where it is assembled.
            if rotates and int(number):
                return match[0]
            return f"{{{int(number)}}}" if int(number) <= count else ""
        return unique if match[0] == "%%" else match[0]

    templates = []
    depth = 0
    for statement in statements:
        opcode = state.opcodes.get(statement.operation)
        line = literal(statement.own_text)
        templates.append(
            line if depth else re.sub(_SLOT, slot, line)
        )  # An inner macro keeps its own.
        if opcode and not opcode.options.get("of_repeat"):
            depth += (opcode.type is OpType.MACRO) - (opcode.type is OpType.ENDMAC)
    local_names = int(any(unique in template for template in templates))
    return _RotatingBody(templates, local_names) if rotates else Body(templates, local_names)


def overloaded_call(calls: Calls, parser: Parser, opcode: Operation) -> Action:
    """The spelling chooses too: a macro `RET` leaves `ret` an instruction."""
    assert isinstance(opcode, Overloads)
    macros, built_in = opcode.macros, opcode.built_in
    given = _split(parser.text)
    counts = [len(given), len(given) - 1] if _ends_in_comma(given) else [len(given)]
    fitting = [each for count in counts for each in macros if _takes(each.heading, count)]
    by_spelling = {macro.heading.spelling: macro for macro in reversed(fitting)}

    def run(state: Pass) -> None:
        statement = state.stack.statement
        start, end = statement.operation_span
        macro = by_spelling.get(statement.text[start:end])
        # Inside itself a macro is not called again, so it can use the instruction of its name.
        chosen = macro if macro and not is_expanding(state, macro) else built_in
        if chosen:
            state.stack.opcode = chosen
            action_for(state, statement, chosen)(state)
            if macro and chosen is macro and isinstance(macro.body, _RotatingBody):
                calls.arguments[state.stack.frame] = _bound(_split(statement.operands), macro)
        elif macro:
            detail = f"{opcode.name} cannot call itself"
            state.report.error_in_line(Fault.UNKNOWN_INSTRUCTION, (start, end), detail, "use %rep")
        else:
            detail = f"no macro {opcode.name} takes {len(given)}"
            state.report.error(Fault.OPERAND_COUNT, (0, len(statement.operands)), detail)

    return run


NASM = MacroStyle(_heading, _body, _arguments, entry=overload)
