"""What the library's functions return."""

from collections.abc import Sequence
from typing import NamedTuple

from smalpy.assembler.assembly import Assembly
from smalpy.assembler.module import Module
from smalpy.diagnostics.diagnostic import Diagnostic, count_errors
from smalpy.errors import UsageError
from smalpy.link.formats import IMAGE_FORMATS, OBJECT
from smalpy.link.image import Image
from smalpy.link.linker import Linker
from smalpy.link.objectfile import as_smal_items, write_object
from smalpy.listing.dump import write_dump
from smalpy.listing.text import write_listing
from smalpy.source.reading import to_bytes
from smalpy.tables.values import Base, split
from smalpy.targets import Target


class SymbolValue(NamedTuple):
    """`base` is None if absolute, "" if relocatable, or else an external's name."""

    offset: int
    base: Base


class Result:
    """Code in one format, with the diagnostics of making it. After an error `code` is empty."""

    def __init__(
        self,
        target: Target,
        format: str | None,
        diagnostics: Sequence[Diagnostic],
        files: list[str],
    ) -> None:
        self.target = target
        self.format = format or target.output.format
        self.diagnostics = list(diagnostics)
        self.files = files
        self.code = b""
        self.image: Image | None = None
        self._is_usual_format = format is None

    @property
    def ok(self) -> bool:
        return not count_errors(self.diagnostics)

    @property
    def suffix(self) -> str:
        """What a file that holds the code should be called."""
        output, image = self.target.output, self.image
        if self._is_usual_format and not (image and output.loads_at not in (None, image.address)):
            return output.suffix
        return ".o" if self.format == OBJECT else IMAGE_FORMATS[self.format].suffix

    def code_for(self, path: str) -> bytes:
        """The code, made fit for a file whose suffix promises where it loads."""
        output = self.target.output
        is_promised = output.is_filled and path.lower().endswith(output.suffix.lower())
        if not (is_promised and self.image and self.format == output.format):
            return self.code
        self.image.fill_down_to(output.loads_at or 0)
        return self.image.flat()

    def _write(self, module: Module, floor: int | None = None) -> None:
        if not self.ok:
            return
        if self.format == OBJECT:
            self.code = to_bytes(write_object(as_smal_items(module, self.target.cpu)))
        else:
            self.image = Image(module, self.target, floor)
            self.code = IMAGE_FORMATS[self.format].write(self.image)


class Assembled(Result):
    """The result of `assemble()`."""

    def __init__(self, assembly: Assembly, format: str | None, page_size: int) -> None:
        super().__init__(assembly.target, format, assembly.diagnostics, assembly.files)
        self.assembly = assembly
        self._page_size = page_size
        module = assembly.module
        if self.ok and self.format != OBJECT and self.target.syntax.is_relocatable:
            linker = Linker([module], base=0, common_base=None)
            self.diagnostics += linker.diagnostics
            module = linker.program
        self._write(module)

    @property
    def symbols(self) -> dict[str, SymbolValue]:
        return {
            name: SymbolValue(*split(symbol.value))
            for name, symbol in self.assembly.symbols.entries.items()
            if symbol.value is not None
        }

    @property
    def listing(self) -> str:
        if self.assembly.detail == "none":
            raise UsageError("there is no listing, because assemble() was given listing=False")
        return write_listing(self.assembly, self._page_size)

    @property
    def dump(self) -> str:
        return write_dump(self.assembly.symbols)


class Linked(Result):
    """The result of `link()`. There is no linker if an input had errors."""

    def __init__(
        self,
        linker: Linker | None,
        target: Target,
        format: str | None,
        earlier: Sequence[Diagnostic],
        files: list[str],
    ) -> None:
        super().__init__(target, format, [*earlier, *(linker.diagnostics if linker else ())], files)
        self.linker = linker
        if linker:
            self._write(linker.program, linker.floor)

    @property
    def symbols(self) -> dict[str, SymbolValue]:
        names = self.linker.globals if self.linker else {}
        return {name: SymbolValue(*split(value)) for name, (value, _) in names.items()}

    @property
    def map(self) -> str:
        from smalpy.link.linkmap import write_map

        return write_map(self.linker) if self.linker else ""
