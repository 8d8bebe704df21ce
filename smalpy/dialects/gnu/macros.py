"""Macros of two kinds: RARS's, with `%name` and fresh labels, and GNU's, with `\\name`."""

import re
from collections.abc import Sequence
from functools import partial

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
from smalpy.dialects.gnu.commas import QUOTED, list_items
from smalpy.dialects.gnu.reader import Reader
from smalpy.source.statement import ParseFault, Statement
from smalpy.syntax.parser import Parser

_FORMAL = r"([%$]?[\w.]+)(?::(req|vararg))?(?:\s*=\s*([^\s,]*))?|[^\s,()]"
_ESCAPED = r"\\(\w+|@|\(\))"
_WORD = rf"{QUOTED}|#.*|{_ESCAPED}|%?[\w.$]+"
_MARKS = "%$"


def style(reader: Reader) -> MacroStyle:
    return MacroStyle(_heading, partial(_body, reader), partial(_arguments, reader), entry=overload)


def _heading(parser: Parser) -> Heading | None:
    """A formal's kind is `req`, `vararg`, or `=` and its default."""
    name = parser.name()
    start = parser.lexeme.lexpos
    parser.rest()
    if name is None:
        return None
    formals: dict[str, Formal] = {}
    for match in re.compile(_FORMAL).finditer(parser.text, start):
        if not match[1] or match[1] in formals:
            detail = "each parameter needs a name of its own, such as %count"
            parser.faults.append(ParseFault(Fault.NAME_EXPECTED, match.span(), detail))
        else:
            usual = "req" if match[1][0] in _MARKS else f"={match[3] or ''}"
            formals[match[1]] = Formal(match[1], match[2] or usual)
    return Heading(parser.syntax.fold_operation(name.value), tuple(formals.values()), name.value)


def _body(reader: Reader, state: Pass, statements: Sequence[Statement], heading: Heading) -> Body:
    """The closing directive, which is the current statement, says whether labels are fresh."""
    serial = f"{{{len(heading.formals)}}}"
    slots = {"\\@": serial, "\\()": ""}
    for number, (name, _) in enumerate(heading.formals):
        slots[name if name[0] in _MARKS else f"\\{name}"] = f"{{{number}}}"
    fresh: dict[str, str] = {}
    if state.opcodes[state.stack.statement.operation].options.get("fresh_labels"):
        labels = [name for statement in statements for name, _ in statement.labels]
        fresh = {name: f"{name}_M{serial}" for name in labels if not name.isdigit()}

    def slot(match: re.Match[str]) -> str:
        word = match[0]
        if word[0] in "\"'":  # GNU's parameters are replaced in strings too.
            return re.sub(_ESCAPED, lambda inner: slots.get(inner[0], inner[0]), word)
        return slots.get(word, fresh.get(word, word))

    templates = []
    for statement in statements:
        code = reader.notes.code(statement)
        # A label may spell a mnemonic, and the mnemonic must stay as it is.
        offset = (statement.part and statement.part.start) or 0
        start, end = [column - offset for column in statement.operation_span]
        if code[start:end] not in fresh:
            start = end = 0
        head, tail = [re.sub(_WORD, slot, literal(part)) for part in (code[:start], code[end:])]
        templates.append(head + code[start:end] + tail)
    return Body(templates, int(any(serial in template for template in templates)), "{}")


def _given(reader: Reader, parser: Parser, heading: Heading) -> list[str]:
    """A call's arguments. RARS lets parentheses enclose them; GNU as lets one be empty."""
    text, keywords = parser.text, reader.state.job.keywords
    is_gnu = any(name[0] not in _MARKS for name, _ in heading.formals)
    spans = list_items(parser, text, keywords)
    is_enclosed = len(spans) == 1 and text[0] == "(" and text[spans[0][1] - 1] == ")"
    if is_enclosed and (not is_gnu or "," in text):
        text = " " + text[1 : spans[0][1] - 1]
        spans = list_items(parser, text, keywords)
    given: list[str] = []
    done = 0
    for start, end in spans:
        if is_gnu:
            given += [""] * (text.count(",", done, start) - bool(done))
        given.append(text[start:end])
        done = end
    return given


def _takes(heading: Heading, count: int) -> bool:
    kinds = [kind for _, kind in heading.formals]
    return kinds.count("req") <= count and (count <= len(kinds) or "vararg" in kinds)


def _arguments(reader: Reader, parser: Parser, macro: Macro) -> list[Argument]:
    formals = macro.heading.formals
    named: dict[str, str] = {}
    unnamed = []
    for text in _given(reader, parser, macro.heading):
        name, equals, value = text.partition("=")
        if equals and value[:1] != "=" and any(name.strip() == each.name for each in formals):
            named[name.strip()] = value
        else:
            unnamed.append(text)
    arguments: list[Argument] = []
    for position, (name, kind) in enumerate(formals):
        text = ", ".join(unnamed[position : None if kind == "vararg" else position + 1])
        arguments.append(named.get(name) or text or kind.partition("=")[2])
    return arguments


def overloaded_call(reader: Reader, parser: Parser, opcode: Operation) -> Action:
    """The number of arguments chooses a macro, and then the case of its name."""
    assert isinstance(opcode, Overloads)
    counts = {each: len(_given(reader, parser, each.heading)) for each in opcode.macros}
    parser.forget_faults()  # Whatever is chosen reads the operands again.
    fitting = [each for each, count in counts.items() if _takes(each.heading, count)]
    fitting.sort(key=lambda each: len(each.heading.formals) != counts[each])
    by_spelling = {macro.heading.spelling: macro for macro in reversed(fitting)}

    def run(state: Pass) -> None:
        statement = state.stack.statement
        macro = by_spelling.get(statement.text[slice(*statement.operation_span)])
        if macro and opcode.built_in and is_expanding(state, macro):
            macro = None  # Inside itself, the name means the instruction.
        chosen = macro or opcode.built_in or next(iter(fitting), None)
        if chosen:
            state.stack.opcode = chosen
            action_for(state, statement, chosen)(state)
        else:
            first = opcode.macros[0]
            takes = " or ".join(map(str, sorted({len(each.heading.formals) for each in counts})))
            detail = f"macro {first.heading.spelling} takes {takes}, but is given {counts[first]}"
            state.report.error_in_line(Fault.OPERAND_COUNT, statement.span, detail)

    return run
