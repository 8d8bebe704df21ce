"""Bases that only the linker can work out, and how messages describe a base."""

from collections.abc import Callable

from smalpy.tables.values import MODULE, SECTION_MARK, Base, Relocatable, Value, is_section, split


class Transformed(str):
    """The base of a value such as `HIGH X`, which the linker works out once it has placed X."""

    apply: Callable[[int], int]
    operand: Relocatable


def transformed(name: str, apply: Callable[[int], int], operand: Relocatable) -> Relocatable:
    """The text of the base names both parts, so that equal values compare equal."""
    base = Transformed(f"{name}({operand[1]}+{operand[0]})")
    base.apply, base.operand = apply, operand
    return 0, base


def import_of(value: Value) -> str | None:
    """The external or common that a value rests on, if it rests on one."""
    _, base = split(value)
    while isinstance(base, Transformed):
        _, base = base.operand
    return None if is_section(base) else base


def describe_base(base: Base) -> str:
    if base is None:
        return "absolute"
    if isinstance(base, Transformed):
        return "part of a relocatable address"
    return "relocatable" if base == MODULE else f"relative to {base.removeprefix(SECTION_MARK)}"
