"""The Python expressions that behaviour is translated into."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

# A number that is known now, or the Python that will give one.
Code = int | str

WIDEST_NUMBER = 512

_OPERATORS: dict[type, tuple[str, Callable[[Any, Any], Any]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.FloorDiv: ("//", operator.floordiv),
    ast.Mod: ("%", operator.mod),
    ast.LShift: ("<<", operator.lshift),
    ast.RShift: (">>", operator.rshift),
    ast.BitAnd: ("&", operator.and_),
    ast.BitOr: ("|", operator.or_),
    ast.BitXor: ("^", operator.xor),
    ast.Eq: ("==", operator.eq),
    ast.NotEq: ("!=", operator.ne),
    ast.Lt: ("<", operator.lt),
    ast.LtE: ("<=", operator.le),
    ast.Gt: (">", operator.gt),
    ast.GtE: (">=", operator.ge),
}


def joined(parts: Sequence[tuple[Code, int]]) -> Code:
    code: Code = 0
    for part, shift in parts:
        code = binary(ast.BitOr, binary(ast.LShift, part, shift), code)
    return code


def binary(kind: type, left: Code, right: Code) -> Code:
    """Apply an operator now if that is possible. One that could make a vast number is checked."""
    sign, apply = _OPERATORS[kind]
    is_tame = isinstance(right, int) and 0 <= right <= (64 if sign in ("<<", ">>") else 1 << 64)
    if sign in ("<<", ">>", "*") and not is_tame:
        return f"m.checked({sign!r}, {left}, {right})"
    if isinstance(left, int) and isinstance(right, int) and (right or sign not in ("//", "%")):
        result = int(apply(left, right))
        if result.bit_length() <= WIDEST_NUMBER:
            return result
    if right == 0 and sign in ("+", "-", "|", "^", "<<", ">>"):
        return left
    return f"({left} {sign} {right})"
