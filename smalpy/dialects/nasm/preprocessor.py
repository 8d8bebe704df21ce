"""NASM's single-line macros, which rewrite a line before it is assembled."""

import re
from collections.abc import Iterator, Sequence

from smalpy import limits
from smalpy.assembler.operations import Action, Operation, Test, do_nothing
from smalpy.assembler.passes.state import Pass
from smalpy.diagnostics.faults import Fault
from smalpy.dialects.nasm.calls import Calls
from smalpy.dialects.nasm.contexts import Contexts
from smalpy.dialects.nasm.values import READERS, evaluate
from smalpy.source.statement import END_OF_BLOCK, Statement
from smalpy.syntax.parser import Parser
from smalpy.syntax.table import Syntax
from smalpy.tables.opcodes import OpType

TOKEN = re.compile(
    r""""[^"]*"?|'[^']*'?|`(?:[^`\\]|\\.)*`?|;.*|%\+(?!\d)|%\["""
    r"|(?:%\$*|\$?)[\w.?@][\w$#@~.?]*|\s+|.",
    re.S,
)
_HEADING = r"([A-Za-z_.?@][\w$#@~.?]*)(?:\(([^)]*)\))?\s*(.*)"
_PASTE = "%+"
_NO_VALUE = ("0",)  # The tokens of a predefined name whose value smalpy does not give.
_IN_CONTEXT = "%$"
_UNEXPANDED_TESTS = ("defined", "macro", "context")


# The formals, if it has parentheses, and the tokens of the body.
TextMacro = tuple[Sequence[str] | None, Sequence[str]]


class Preprocessor:
    """The single-line macros in force, and the directives that change them."""

    def __init__(self, syntax: Syntax, contexts: Contexts, calls: Calls) -> None:
        self._syntax = syntax
        self._contexts = contexts
        self._calls = calls
        # For each name, a macro for each count of parameters. None is for no parentheses.
        self._macros: dict[str, dict[int | None, TextMacro]] = {}
        self._caseless: dict[str, dict[int | None, TextMacro]] = {}  # These are in upper case.
        self._exact_names: set[str] = set()  # The upper case of the names in which case matters.
        self._has_own_macros = False
        self._tokens: dict[Statement, Sequence[str]] = {}

    def start_pass(self, state: Pass) -> None:
        self._macros = {
            name: {None: (None, [value] if value else _NO_VALUE)}
            for name, value in self._syntax.predefined.items()
        }
        self._caseless, self._exact_names = {}, set()
        self._has_own_macros = False
        state.rewrite = self._rewritten

    def _rewritten(self, state: Pass, statement: Statement) -> Statement:
        """The statement that a line becomes once the names that are defined have been replaced."""
        has_percent = "%" in statement.text
        if has_percent:
            statement = self._with_indirections(state, statement)
        # All predefined names have two underscores.
        if self._has_own_macros or has_percent or "__" in statement.text:
            statement = self._with_names_replaced(state, statement)
        if self._calls.caseless:
            statement = self._calls.respelt(state, statement)
        if self._calls.has_macros and statement.operands:
            self._calls.check_operand(state, statement)
        return statement

    def _with_indirections(self, state: Pass, statement: Statement) -> Statement:
        """Replace rotated arguments and `%[...]`. Even a definition has these replaced at once."""
        text = statement.text
        if self._calls.arguments:
            text = self._calls.with_arguments(state, text)
        if "%[" in text:
            text = self._without_brackets(state, text)
        if text != statement.text:
            statement = _statement(state, text)
        if statement.operands.startswith(_IN_CONTEXT) and self._names_a_macro(statement):
            name, start = TOKEN.findall(statement.operands)[0], statement.operand_column
            if name.startswith(_IN_CONTEXT):
                full_name = self._contexts.full_name(state, name)
                return _statement(state, text[:start] + full_name + text[start + len(name) :])
        return statement

    def _without_brackets(self, state: Pass, text: str) -> str:
        pieces: list[str] = []
        openings: list[int] = []
        for token in TOKEN.findall(text):
            if token == "]" and openings and pieces[start := openings.pop()] == "%[":
                inside = TOKEN.findall("".join(pieces[start + 1 :]))
                pieces[start:] = [self._expand(state, inside)]
                continue
            if token in ("%[", "["):
                openings.append(len(pieces))
            pieces.append(token)
        return "".join(pieces)

    def _with_names_replaced(self, state: Pass, statement: Statement) -> Statement:
        tokens = self._tokens.get(statement)
        if tokens is None:
            is_kept = statement.operation == END_OF_BLOCK or self._names_a_macro(statement)
            tokens = self._tokens[statement] = () if is_kept else TOKEN.findall(statement.text)
        if (
            not self._macros.keys().isdisjoint(tokens)
            or (tokens and _IN_CONTEXT in statement.text)
            or (self._caseless and any(token.upper() in self._caseless for token in tokens))
        ):
            return _statement(state, self._expand(state, tokens))
        return statement

    def _names_a_macro(self, statement: Statement) -> bool:
        """Whether a line gives or asks about the name of a macro or a context."""
        directive = self._syntax.directives.get(statement.operation)
        return directive is not None and (
            directive.type in (OpType.DEFINE, OpType.UNDEFINE, OpType.MACRO)
            or directive.options.get("test") in _UNEXPANDED_TESTS
        )

    def _expand(self, state: Pass, tokens: Sequence[str]) -> str:
        """Replace names until none is left, and paste together whatever `%+` stands between."""
        pieces: list[str] = []
        length = 0
        is_pasting = False
        for token in self._replaced(state, tokens, ()):
            length += len(token)
            if length > limits.EXPANDED_LINE_LENGTH:
                most = limits.EXPANDED_LINE_LENGTH
                state.report.fatal(Fault.LIMIT, f"this line expands to over {most:,} characters")
            if token == _PASTE:
                is_pasting = True
                while pieces and pieces[-1].isspace():
                    pieces.pop()
            elif is_pasting and not token.isspace():
                is_pasting = False
                pieces += self._replaced(state, [(pieces.pop() if pieces else "") + token], ())
            elif not is_pasting:
                pieces.append(token)
        state.stack.spend(length // limits.CHARACTERS_PER_UNIT)
        return "".join(pieces)

    def _replaced(self, state: Pass, tokens: Sequence[str], active: Sequence[str]) -> Iterator[str]:
        """A macro is not replaced inside itself, which is what `active` is for."""
        if len(active) > limits.EXPRESSION_DEPTH:
            state.report.fatal(
                Fault.LIMIT, f"definitions are nested over {limits.EXPRESSION_DEPTH} deep"
            )
        position = 0
        while position < len(tokens):
            name = tokens[position]
            position += 1
            if name.startswith(_IN_CONTEXT):
                name = self._contexts.full_name(state, name)
            key, forms = name, self._macros.get(name)
            if not forms and self._caseless:
                key = name.upper()
                forms = self._caseless.get(key)
            if not forms or key in active:
                yield name
                continue
            actuals, end = (None, position) if None in forms else _actuals(tokens, position)
            macro = forms.get(None if actuals is None else len(actuals))
            if macro is None:
                yield name
                continue
            position = end
            formals, replacement = macro
            if replacement == _NO_VALUE:
                state.report.error_in_line(
                    Fault.UNSUPPORTED, state.stack.statement.span, f"the value of {name}"
                )
            deeper = [*active, ""]  # An argument may use the same macro, but it nests no less.
            bound = {
                formal: list(self._replaced(state, actual, deeper))
                for formal, actual in zip(formals or (), actuals or (), strict=False)
            }
            state.stack.spend(
                3 + len(active) // 8 + sum(len(bound.get(token, ".")) for token in replacement)
            )
            body = [each for token in replacement for each in bound.get(token, (token,))]
            yield from self._replaced(state, body, [*active, key])

    def define(self, parser: Parser, opcode: Operation) -> Action:
        heading = re.fullmatch(_HEADING, parser.text)
        if heading is None:
            parser.start(parser.text)
            parser.unexpected(Fault.NAME_EXPECTED)
            return do_nothing
        name, listed, body = heading.groups()
        formals = None if listed is None else [formal.strip() for formal in listed.split(",")]
        tokens = TOKEN.findall(body)
        expands = opcode.options["expands"]

        def run(state: Pass) -> None:
            stored = tokens
            if expands != "when-used":
                text = self._expand(state, tokens)
                stored = TOKEN.findall(
                    text if expands == "now" else str(evaluate(state, text, READERS[expands]))
                )
            self._has_own_macros = True
            forms = self._forms(state, name, opcode.options["caseless"])
            forms[None if formals is None else len(formals)] = formals, stored

        return run

    def _forms(self, state: Pass, name: str, is_caseless: bool) -> dict[int | None, TextMacro]:
        """Where to keep a new definition of a name."""
        folded = name.upper()
        if folded in (self._exact_names if is_caseless else self._caseless):
            detail = f"defining {name} both with and without regard to case"
            state.report.error_in_line(Fault.UNSUPPORTED, state.stack.statement.span, detail)
        if is_caseless:
            return self._caseless.setdefault(folded, {})
        self._exact_names.add(folded)
        return self._macros.setdefault(name, {})

    def undefine(self, parser: Parser, opcode: Operation) -> Action:
        name = parser.name_text()

        def run(state: Pass) -> None:
            self._macros.pop(name, None)
            self._caseless.pop(name.upper(), None)

        return run

    def is_defined(self, parser: Parser) -> Test:
        name = parser.name_text()
        return lambda state: name in self._macros or name.upper() in self._caseless


def _statement(state: Pass, line: str) -> Statement:
    if line not in state.job.splitter.known:
        state.stack.spend(limits.PARSING_COST + len(line))
    return state.job.splitter.statement(line)


def _actuals(tokens: Sequence[str], start: int) -> tuple[list[list[str]] | None, int]:
    """The arguments in parentheses that follow a name, and where they end."""
    start += start < len(tokens) and tokens[start].isspace()
    if start >= len(tokens) or tokens[start] != "(":
        return None, start
    actuals: list[list[str]] = [[]]
    depth = 0
    for position in range(start + 1, len(tokens)):
        token = tokens[position]
        if token == ")" and not depth:
            return [TOKEN.findall("".join(each).strip()) for each in actuals], position + 1
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            actuals.append([])
        else:
            actuals[-1].append(token)
    return None, start
