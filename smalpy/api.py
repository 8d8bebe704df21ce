"""The library's functions. They print nothing and share no state between calls."""

import os
from collections.abc import Iterable
from typing import Literal

from smalpy.assembler.assembly import Assembly
from smalpy.assembler.job import Job
from smalpy.assembler.module import Module
from smalpy.assembler.onepass import run_passes
from smalpy.assembler.prelude import Defines
from smalpy.assembler.transcript import Detail
from smalpy.diagnostics.diagnostic import Diagnostic, FatalError, count_errors
from smalpy.errors import UsageError
from smalpy.link.formats import FORMATS, OBJECT
from smalpy.link.linker import Linker
from smalpy.link.objectfile import MASK, read_object
from smalpy.results import Assembled, Linked
from smalpy.source.reading import read_text, unify_line_ends
from smalpy.targets import Target, choose_target, load_target

Path = str | os.PathLike[str]

# What to record: nothing, enough for the plain text listing, or enough for any listing.
Listing = bool | Literal["full"]

_OBJECT_SUFFIX = ".o"


def assemble(
    path: Path = "<text>.a",
    *,
    text: str | None = None,
    target: str | Target | None = None,
    format: str | None = None,
    use_folders: Iterable[Path] = (),
    defines: Defines | None = None,
    listing: Listing = True,
) -> Assembled:
    """Assemble the file at `path`, or else `text` as if it were that file.

    Faults in the program are in the result's diagnostics. A `SmalpyError` means that the job
    could not be done at all.
    """
    _check_format(format)
    path = os.fspath(path)
    text = read_text(path) if text is None else unify_line_ends(text.removeprefix("\ufeff"))
    assembly = _assemble(path, text, target, use_folders, defines, listing)
    return Assembled(assembly, format)


def link(
    paths: Iterable[Path],
    *,
    target: str | Target | None = None,
    format: str | None = None,
    base: int | None = None,
    common_base: int | None = None,
    use_folders: Iterable[Path] = (),
    defines: Defines | None = None,
    listing: bool = False,
) -> Linked:
    """Link object files (`.o`) and sources, in order."""
    _check_format(format)
    if not all(0 <= (address or 0) <= MASK for address in (base, common_base)):
        raise UsageError("an address must fit in 32 bits")
    use_folders = list(use_folders)
    modules: list[Module] = []
    assemblies: list[Assembly] = []
    diagnostics: list[Diagnostic] = []
    files: list[str] = []
    target = target and load_target(target)
    targets = [target] if isinstance(target, Target) else []
    for path in [os.fspath(each) for each in paths]:
        text = read_text(path)
        if path.lower().endswith(_OBJECT_SUFFIX):
            files.append(path)
            try:
                modules.append(read_object(text, path))
            except FatalError as fatal:
                diagnostics.append(fatal.diagnostic)
        else:
            assembly = _assemble(path, text, target, use_folders, defines, listing and "full")
            assemblies.append(assembly)
            modules.append(assembly.module)
            diagnostics += assembly.diagnostics
            files += assembly.files
            targets.append(assembly.target)
    if not files:
        raise UsageError("there is nothing to link")
    chosen = _one_target(targets)
    if base is None and (format or chosen.output.format) != OBJECT:
        base = 0
    linker = None if count_errors(diagnostics) else Linker(modules, base, common_base)
    return Linked(linker, chosen, format, diagnostics, list(dict.fromkeys(files)), assemblies)


def disassemble(image: Path | bytes, *, target: str | Target, base: int | None = None) -> str:
    """Source text that assembles back to an image, which is a file or its bare bytes."""
    from smalpy.disassembler import Disassembler
    from smalpy.link.loading import load_flat, load_image

    chosen = load_target(target)
    if isinstance(image, bytes):
        loaded = load_flat(image, "the image", chosen, base)
    else:
        loaded = load_image(os.fspath(image), chosen, base)
    return Disassembler(chosen).source(loaded.stretches)


def _one_target(targets: list[Target]) -> Target:
    """Plain SMAL modules go with any CPU's, but two CPUs do not go together."""
    with_cpu = {target.name: target for target in targets if target.cpu.rows}
    if len(with_cpu) > 1:
        raise UsageError(f"cannot link modules for different targets: {', '.join(with_cpu)}")
    return next(iter(with_cpu.values()), None) or load_target("smal")


def _assemble(
    path: str,
    text: str,
    target: str | Target | None,
    use_folders: Iterable[Path],
    defines: Defines | None,
    listing: Listing,
) -> Assembly:
    folders = [os.fspath(folder) for folder in use_folders]
    job = Job(choose_target(target, path, text), path, text, folders)
    detail: Detail = "all" if listing == "full" else "listed" if listing else "none"
    return run_passes(job, defines or {}, detail)


def _check_format(format: str | None) -> None:
    if format is not None and format not in FORMATS:
        raise UsageError(f"unknown format {format}; the formats are {', '.join(FORMATS)}")
