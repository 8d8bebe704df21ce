"""Saying in words what a row or an operand allows."""

import re
from collections.abc import Iterable

from smalpy.cpu.fields import Field
from smalpy.cpu.groups import Group
from smalpy.cpu.matcher import Mnemonic
from smalpy.cpu.patterns import HOLE
from smalpy.cpu.table import Cpu

_NUMBERED = re.compile(r"(\D*)(\d+|[A-F])")


def signature(pattern: str) -> str:
    """A pattern with each operand shown by its type: `[{b:base}+{n:byte}]` is `[base+byte]`."""
    return HOLE.sub(lambda hole: hole[2] or hole[1], pattern)


def forms_of(mnemonic: Mnemonic) -> list[str]:
    texts = [f"{mnemonic.name} {signature(row.operand_pattern)}" for row in mnemonic.rows]
    return list(dict.fromkeys(text.strip() for text in texts))


def allowed_values(field: Field) -> str:
    """The names or the range of a field."""
    if field.members:
        return _listed_names(field)
    step = max(field.scale, field.align)
    text = f"{field.low}..{field.high}" if field.low != field.high else str(field.low)
    if step > 1:
        text += f" in steps of {step}"
    if field.excluded:
        text += f" except {', '.join(map(str, sorted(field.excluded)))}"
    return text


def _listed_names(field: Field) -> str:
    """Every name, but a long numbered series only by its ends."""
    firsts: dict[int, str] = {}
    for name, number in field.names.items():
        if field.code(number) is not None:
            firsts.setdefault(number, name)
    names = list(firsts.values())
    stems = {match and match[1] for match in map(_NUMBERED.fullmatch, names)}
    is_series = len(stems) == 1 and None not in stems and max(firsts) - min(firsts) < len(names)
    return f"{names[0]}..{names[-1]}" if is_series and len(names) > 4 else ", ".join(names)


def describe_field(field: Field) -> str:
    if field.relative:
        return field.description or "an address"
    noun = field.description or ("" if field.members else "a number")
    return f"{noun} ({allowed_values(field)})" if noun else allowed_values(field)


def describe_groups(groups: Iterable[Group], cpu: Cpu) -> str:
    """What may stand as an operand, as a list of alternatives."""
    texts = []
    for group in groups:
        hole = HOLE.fullmatch(group.pattern)
        kind = (hole[2] or hole[1]) if hole else ""
        if kind in cpu.types.fields:
            texts.append(describe_field(cpu.types.fields[kind]))
        elif kind:
            spec = cpu.types.specs[kind]
            forms = " or ".join(map(signature, spec.section("forms").entries))
            texts.append(spec.get("description", "") or forms)
        else:
            texts.append(signature(group.pattern))
    return " or ".join(dict.fromkeys(texts))
