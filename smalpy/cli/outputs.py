"""Writing files so that each appears whole or not at all, and no input is ever replaced."""

import contextlib
import io
import os
import stat
import sys
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import BinaryIO, NamedTuple

from smalpy.diagnostics.render import printable
from smalpy.errors import FileError, UsageError
from smalpy.source.reading import from_bytes

STANDARD_OUTPUT = "-"


class Output(NamedTuple):
    path: str
    data: bytes | Callable[[BinaryIO], None]  # Its bytes, or what writes them.

    def write(self, file: BinaryIO) -> None:
        if isinstance(self.data, bytes):
            file.write(self.data)
        else:
            self.data(file)


def write_outputs(outputs: Sequence[Output], inputs: Iterable[str]) -> None:
    """Write every file beside its destination, and only then move them all into place."""
    files = [output for output in outputs if not _is_stream(output.path)]
    _check_destinations([output.path for output in files], inputs)
    drafts: dict[str, str] = {}
    path = ""
    try:
        for output in files:
            path = output.path
            drafts[path] = _draft_path(path)
            _write_draft(drafts[path], output)
        for output in outputs:
            if (path := output.path) not in drafts:
                _write_stream(output)
        # The code comes first in the list. It goes last, so it changes only if all else did.
        for path in reversed(drafts):
            os.replace(drafts[path], os.path.realpath(path))
    except BrokenPipeError:
        raise
    except OSError as error:
        # Windows will not replace a file that a PDF viewer, for one, has open.
        may_be_locked = isinstance(error, PermissionError) and os.path.isfile(path)
        hint = "; if another program has it open, close it there" * may_be_locked
        raise FileError(f"cannot write {path}: {error.strerror}{hint}") from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):
                os.remove(draft)


def _is_stream(path: str) -> bool:
    """Devices and pipes cannot be replaced, only written to."""
    return path == STANDARD_OUTPUT or (os.path.exists(path) and not os.path.isfile(path))


def _check_destinations(paths: Sequence[str], inputs: Iterable[str]) -> None:
    read = {_identity(path): path for path in inputs}
    written = set()
    for path in paths:
        identity = _identity(path)
        if identity in read:
            raise FileError(f"writing {path} would replace the input {read[identity]}")
        if identity in written:
            raise UsageError(f"two outputs would both be written to {path}")
        written.add(identity)


def _identity(path: str) -> Hashable:
    """The same for every name of one file, through links and letter case."""
    try:
        status = os.stat(path)
    except OSError:
        return os.path.normcase(os.path.realpath(path))
    return status.st_dev, status.st_ino


def _draft_path(path: str) -> str:
    folder = os.path.dirname(os.path.realpath(path))
    return os.path.join(folder, f".smalpy-{os.urandom(6).hex()}.tmp")


def _write_draft(draft: str, output: Output) -> None:
    with open(draft, "xb") as file:
        if os.path.exists(output.path):
            os.chmod(draft, stat.S_IMODE(os.stat(output.path).st_mode))
        output.write(file)


def _write_stream(output: Output) -> None:
    if output.path != STANDARD_OUTPUT:
        with open(output.path, "wb") as file:
            output.write(file)
    elif sys.stdout.isatty():
        output.write(written := io.BytesIO())
        lines = from_bytes(written.getvalue()).replace("\f", "\n").expandtabs().split("\n")
        print("\n".join(map(printable, lines)), end="", flush=True)
    else:
        output.write(sys.stdout.buffer)
        sys.stdout.flush()
