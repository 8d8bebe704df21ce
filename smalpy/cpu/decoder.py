"""The encoder run backwards: from cells of memory to the forms that they can be."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from smalpy.cpu.table.cpu import Cpu
from smalpy.cpu.table.forms import Form
from smalpy.cpu.table.rows import Row

_FEW = 4  # Fewer templates than this are quicker to try than to narrow.


class Decoded(NamedTuple):
    form: Form
    codes: Sequence[int]
    numbers: Sequence[int]


class Template:
    """A form's fixed bits, cell by cell."""

    def __init__(self, form: Form) -> None:
        self.form = form
        cpu = form.row.cpu
        self.constants = cpu.cells_of([(cells, value) for cells, value, _ in form.layouts])
        fields = [
            (cells, sum(mask << left for _, _, mask, left in placements))
            for cells, _, placements in form.layouts
        ]
        self.masks = [~cell & (1 << cpu.cell) - 1 for cell in cpu.cells_of(fields)]
        tests = enumerate(zip(self.masks, self.constants, strict=True))
        self._tests = [(position, mask, constant) for position, (mask, constant) in tests if mask]

    def decode(self, cells: Sequence[int]) -> Decoded | None:
        """Read the form from the start of some cells, if they hold it."""
        form = self.form
        if len(cells) < form.size:
            return None
        for position, mask, constant in self._tests:
            if cells[position] & mask != constant:
                return None
        cpu = form.row.cpu
        codes, seen = [0] * len(form.leaves), [0] * len(form.leaves)
        position = 0
        for width, _, placements in form.layouts:
            item = (
                cells[position] if width == 1 else cpu.value_of(cells[position : position + width])
            )
            position += width
            for leaf, right, mask, left in placements:
                part = (item >> left & mask) << right
                if (codes[leaf] ^ part) & seen[leaf] & mask << right:
                    return None  # A field that is stored twice disagrees with itself.
                codes[leaf] |= part
                seen[leaf] |= mask << right
        numbers: list[int] = []
        for field in form.leaves:
            number = field.decode(codes[len(numbers)])
            if number is None:
                return None
            numbers.append(number)
        if form.forbidden and all(codes[leaf] == code for leaf, code in form.forbidden):
            return None
        return Decoded(form, codes, numbers)


def encoded_rows(cpu: Cpu) -> Iterator[Row]:
    """The rows that have bits of their own, and have not been removed."""
    for row in cpu.rows:
        if row.encoding and any(name in cpu.mnemonics for name, _ in row.mnemonics()):
            yield row


def templates_of(cpu: Cpu) -> Iterator[Template]:
    """One for every form that has bits of its own."""
    for row in encoded_rows(cpu):
        yield from map(Template, row.forms())


class _Branch:
    """The templates that agree with the cells so far. Looking at one more cell narrows them."""

    def __init__(self, templates: Sequence[Template], depth: int) -> None:
        self.templates = templates
        self._depth = depth
        self._mask = 0
        for template in templates:
            self._mask |= template.masks[depth] if depth < len(template.masks) else 0
        # Looking at all the bits of a wide cell would make a branch for every instruction.
        self._mask &= -1 << max(self._mask.bit_length() - 8, 0)
        # By a mask for this cell and the bits under it: the positions of the templates that agree.
        self._tests: dict[int, dict[int, list[int]]] = {}
        for position, each in enumerate(templates if len(templates) >= _FEW and self._mask else ()):
            mask = each.masks[depth] & self._mask if depth < len(each.masks) else 0
            constant = each.constants[depth] & mask if mask else 0
            self._tests.setdefault(mask, {}).setdefault(constant, []).append(position)
        self._children: dict[int, _Branch] = {}
        self._by_positions: dict[tuple[int, ...], _Branch] = {}

    def narrowed(self, cells: Sequence[int]) -> Sequence[Template]:
        if self._depth == len(cells) or not self._tests:
            return self.templates
        key = cells[self._depth] & self._mask
        return (self._children.get(key) or self._add_child(key)).narrowed(cells)

    def _add_child(self, key: int) -> "_Branch":
        agreeing = [at for mask, tests in self._tests.items() for at in tests.get(key & mask, ())]
        positions = tuple(sorted(agreeing))
        if positions not in self._by_positions:
            templates = [self.templates[position] for position in positions]
            self._by_positions[positions] = _Branch(templates, self._depth + 1)
        child = self._children[key] = self._by_positions[positions]
        return child


class Decoder:
    def __init__(self, templates: Iterable[Template]) -> None:
        """Forms come out in the order given."""
        ordered = list(templates)
        self.longest = max([template.form.size for template in ordered], default=1)
        self._root = _Branch(ordered, 0)

    def readings(self, cells: Sequence[int]) -> Iterator[Decoded]:
        for template in self._root.narrowed(cells):
            if decoded := template.decode(cells):
                yield decoded
