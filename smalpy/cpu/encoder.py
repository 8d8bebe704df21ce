"""The one encoder: from a matched form and its operands' values to items."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from smalpy.cpu.fields import Field
from smalpy.cpu.rows import Form
from smalpy.tables.addresses import Address
from smalpy.tables.values import Base, Item, Value, split


class Site(Protocol):
    """Where an instruction goes, and how wide the values given to it are."""

    offset: int
    base: Base
    mask: int


class Position:
    """A site by itself, for encoding outside any assembly."""

    def __init__(self, offset: int, base: Base, mask: int) -> None:
        self.offset = offset
        self.base = base
        self.mask = mask


class Misfit(NamedTuple):
    """Why some values do not suit a form. `position` counts values, and is None for them all."""

    cause: Literal["range", "relocation", "combination"]
    position: int | None
    field: Field | None = None
    number: int = 0


# Items, and how many cells they take.
Code = tuple[list[Item], int]


class Encoder:
    """A form whose keywords are known. Only the values are still to come."""

    def __init__(self, form: Form, codes: Sequence[int | None]) -> None:
        self.form = form
        self.size = form.size
        self.size_varies = False
        self.codes = [code or 0 for code in codes]
        self.holes = [(leaf, form.leaves[leaf]) for leaf, code in enumerate(codes) if code is None]

    @property
    def depends_on_address(self) -> bool:
        return self.form.is_relative

    def encode(self, values: Sequence[Value], site: Site) -> Code | Misfit:
        codes = self.fit(values, site)
        if isinstance(codes, Misfit):
            return codes
        items = self.items(codes)
        if tuple in map(type, values):
            for position, ((leaf, field), value) in enumerate(zip(self.holes, values, strict=True)):
                if isinstance(value, tuple) and not field.relative:
                    index = self.form.item_of(leaf)
                    if index is None:
                        return Misfit("relocation", position, field)
                    items[index] = items[index][0], value
        return items, self.size

    def fit(self, values: Sequence[Value], site: Site) -> list[int] | Misfit:
        """The code of every field."""
        codes = self.codes.copy()
        for position, (leaf, field) in enumerate(self.holes):
            code = self._code(position, field, values[position], site)
            if isinstance(code, Misfit):
                return code
            codes[leaf] = code
        forbidden = self.form.forbidden
        if forbidden and all(codes[leaf] == code for leaf, code in forbidden):
            return Misfit("combination", None)
        return codes

    def _code(self, position: int, field: Field, value: Value, site: Site) -> int | Misfit:
        offset = value if isinstance(value, int) else value[0]
        if field.relative and split(value)[1] != site.base:
            return Misfit("relocation", position, field)
        number = field.number(offset, site.mask, site.offset, self.size)
        code = field.code(number)
        if code is None or (field.only and (field.only == "address") != (type(value) is Address)):
            return Misfit("range", position, field, number)
        return code

    def count_misfits(self, values: Sequence[Value], site: Site) -> int:
        pairs = zip(self.holes, values, strict=True)
        return sum(isinstance(self._code(0, f, value, site), Misfit) for (_, f), value in pairs)

    def items(self, codes: Sequence[int]) -> list[Item]:
        items: list[Item] = []
        for cells, value, placements in self.form.layouts:
            for leaf, right, mask, left in placements:
                value |= (codes[leaf] >> right & mask) << left
            items.append((cells, value))
        return items


def encode_shortest(
    encoders: Sequence[Encoder], values: Sequence[Value], site: Site
) -> tuple[Encoder, Code | Misfit]:
    """Use the first encoder that the values fit.

    Failing all, the first of those that come closest gives the size. The last, being the most
    generous, gives the complaint.
    """
    misfits = []
    for encoder in encoders:
        code = encoder.encode(values, site)
        if not isinstance(code, Misfit):
            return encoder, code
        misfits.append(code)
    counts = [encoder.count_misfits(values, site) for encoder in encoders]
    closest = [index for index, count in enumerate(counts) if count == min(counts)]
    return encoders[closest[0]], misfits[closest[-1]]
