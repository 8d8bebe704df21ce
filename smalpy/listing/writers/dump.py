"""SMAL's symbol dump, which is itself a SMAL program."""

from smalpy.tables.symbols import SymbolTable
from smalpy.tables.values import MODULE, Stored, stored


def write_dump(symbols: SymbolTable) -> str:
    return "".join(
        f"EXT\t{symbol.name}\n"
        if symbol.is_external
        else f"\t{symbol.name}\t={_written(stored(symbol.value))}\n"
        for symbol in symbols.in_slot_order()
        if symbol.value is not None
    )


def _written(value: Stored) -> str:
    if isinstance(value, int):
        return f"#{value:08X}"
    offset, base = value
    name = "REL(0)" if base == MODULE else base
    return f"{name}+#{offset:08X}" if offset else name
