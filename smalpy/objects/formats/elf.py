"""Writing an ELF32 executable, as the System V ABI lays it out."""

from bisect import bisect_right
from struct import Struct

from smalpy import limits
from smalpy.errors import ImageError
from smalpy.objects.image import FinalSymbol, Image
from smalpy.objects.sections import OutputSection, SectionLayout
from smalpy.source.reading import to_bytes

MAGIC = b"\x7fELF"
COMMENT = ".comment"
SIGNATURE = "smalpy:"  # The comment starts with this.
CLASS_32 = 1
BYTE_ORDERS = {1: "little", 2: "big"}
ET_EXEC = 2
PT_LOAD = 1
PF_X, PF_W, PF_R = 1, 2, 4
SHT_PROGBITS = 1
SHT_SYMTAB = 2
SHT_STRTAB = 3
SHT_NOBITS = 8
SHF_WRITE, SHF_ALLOC, SHF_EXECINSTR = 1, 2, 4
SHN_ABS = 0xFFF1
STB_GLOBAL = 1
_VERSION = 1
_PAGE = 0x1000
_WORD = 4

# A target without sections has all its code in this one.
_ONLY_SECTION = SectionLayout("text", "", None, 1, is_code=True)


class Records:
    """The layouts of a file's fixed-size records, in its byte order."""

    def __init__(self, byte_order: str) -> None:
        mark = "<" if byte_order == "little" else ">"
        self.header = Struct(mark + "4s3B9x2H5I6H")
        self.segment = Struct(mark + "8I")
        self.section = Struct(mark + "10I")
        self.symbol = Struct(mark + "3I2BH")


class _Strings(bytearray):
    def add(self, text: str) -> int:
        """Store a name, and give its offset."""
        offset = len(self)
        self.extend(to_bytes(text) + b"\0")
        return offset


def write_elf(image: Image) -> bytes:
    """Each section has a segment of its own. The tables of symbols and sections come last."""
    target, sections = image.target, _sections(image)
    records, names = Records(target.cpu.byte_order), _Strings(1)
    file = bytearray(records.header.size + records.segment.size * len(sections))
    segments, headers = [], [bytes(records.section.size)]

    def add(name: int, kind: int, flags: int, address: int, data: bytes, *rest: int) -> None:
        headers.append(
            records.section.pack(name, kind, flags, address, len(file), len(data), *rest)
        )
        file.extend(data)

    for layout, address, end in sections:
        # A loader maps whole pages, so an offset must agree with its address within a page.
        file.extend(bytes((address - len(file)) % _PAGE))
        size, access = end - address, PF_R | (PF_X if layout.is_code else PF_W)
        segments.append(
            records.segment.pack(PT_LOAD, len(file), address, address, size, size, access, _PAGE)
        )
        flags = SHF_ALLOC | (SHF_EXECINSTR if layout.is_code else SHF_WRITE)
        name, alignment = names.add(f".{layout.name or 'text'}"), 1 if address % _WORD else _WORD
        add(name, SHT_PROGBITS, flags, address, image.between(address, end), 0, 0, alignment, 0)

    comment = to_bytes(f"{SIGNATURE} {image.comment}\0")
    add(names.add(COMMENT), SHT_PROGBITS, 0, 0, comment, 0, 0, 1, 0)
    file.extend(bytes(-len(file) % _WORD))
    table, strings = _symbol_table(image.symbols, sections, records)
    first_global = 1 + sum(not each.is_global for each in image.symbols)
    rest = len(headers) + 1, first_global, _WORD, records.symbol.size
    add(names.add(".symtab"), SHT_SYMTAB, 0, 0, table, *rest)
    add(names.add(".strtab"), SHT_STRTAB, 0, 0, strings, 0, 0, 1, 0)
    add(names.add(".shstrtab"), SHT_STRTAB, 0, 0, bytes(names), 0, 0, 1, 0)
    file.extend(bytes(-len(file) % _WORD))

    order = next(code for code, name in BYTE_ORDERS.items() if name == target.cpu.byte_order)
    front = records.header.pack(
        MAGIC, CLASS_32, order, _VERSION, ET_EXEC, target.output.machine, _VERSION,
        image.address if image.entry is None else image.entry,
        records.header.size if segments else 0, len(file), target.output.flags,
        records.header.size, records.segment.size, len(segments),
        records.section.size, len(headers), len(headers) - 1,
    ) + b"".join(segments)  # fmt: skip
    file[: len(front)] = front
    return b"".join([file, *headers])


def _sections(image: Image) -> list[OutputSection]:
    if image.target.cpu.cell != 8:
        raise ImageError(f"ELF is for CPUs that address bytes, not {image.target.cpu.cell} bits")
    sections: list[OutputSection] = []
    for layout, address, end in image.sections:
        # A stated address can put one section on another, but ELF loads each byte once.
        if end > (start := max(address, sections[-1].end if sections else 0)):
            sections.append(OutputSection(layout, start, end))
    if not any(each.address is not None for each in image.target.sections):
        sections = [OutputSection(_ONLY_SECTION, each.address, each.end) for each in image.segments]
    if sections and sections[-1].end > 1 << 32:
        raise ImageError("the program runs past the end of the 32-bit address space")
    size = sum(each.end - each.address + _PAGE for each in sections)
    if size > limits.IMAGE_BYTES:
        raise ImageError(
            f"an ELF file would take {size:,} bytes, over the limit of "
            f"{limits.IMAGE_BYTES >> 20} MiB; use -f hex, which leaves out the gaps"
        )
    return sections


def _symbol_table(
    symbols: list[FinalSymbol], sections: list[OutputSection], records: Records
) -> tuple[bytes, bytes]:
    """The table and its names. ELF wants the local symbols first."""
    starts = [each.address for each in sections]
    strings, rows = _Strings(1), [bytes(records.symbol.size)]
    for name, value, is_label, is_global in sorted(symbols, key=lambda each: each.is_global):
        number = bisect_right(starts, value)
        is_inside = is_label and number and value <= sections[number - 1].end
        binding, home = STB_GLOBAL * is_global << 4, number if is_inside else SHN_ABS
        rows.append(records.symbol.pack(strings.add(name), value & 0xFFFFFFFF, 0, binding, 0, home))
    return b"".join(rows), bytes(strings)
