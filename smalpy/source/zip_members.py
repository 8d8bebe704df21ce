"""The files in a zip."""

import errno
import io
import os
import stat
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from smalpy.errors import FileError

_ENCRYPTED = 1 << 0
_NAME_IS_UTF_8 = 1 << 11
# `zipfile` expands the other methods without any bound, so a small file could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)


class Member(NamedTuple):
    """A file in a zip. `names` are the folders that lead to it, and then its own name."""

    names: Sequence[str]
    archive: zipfile.ZipFile
    info: zipfile.ZipInfo

    def read(self, most: int) -> bytes | None:
        """Return the bytes, or None if there are over `most`. A failure is an `OSError`."""
        if self.info.flag_bits & _ENCRYPTED:
            raise OSError(errno.EACCES, "it is encrypted; zip it again without a password")
        if self.info.compress_type not in _METHODS:
            raise OSError(errno.EIO, "it is compressed in an unusual way; zip it with Deflate")
        if stat.S_ISLNK(self.info.external_attr >> 16):
            raise OSError(errno.EIO, "it is a symbolic link; zip the file itself")
        if self.info.file_size > most:
            return None
        try:
            with self.archive.open(self.info) as file:
                return file.read(self.info.file_size + 1)
        except (*_DAMAGE, OSError):
            raise OSError(errno.EIO, "the zip is damaged") from None


class _SharedFile(io.RawIOBase):
    """A file that is opened anew for each read, since forked processes would share its offset."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._size = os.path.getsize(path)
        self._offset = 0

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._offset = max(offset + (0, self._offset, self._size)[whence], 0)
        return self._offset

    def readinto(self, buffer: Any) -> int:
        with open(self._path, "rb") as file:
            file.seek(self._offset)
            count = file.readinto(buffer)
        self._offset += count
        return count


def members_on_disk(path: str) -> list[Member]:
    """List the files of a zip of any size, which several processes may then read at once."""
    try:
        return members_of(path, _SharedFile(path))
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror}") from None


def members_of(path: str, file: Any) -> list[Member]:
    try:
        archive = zipfile.ZipFile(file)
    except _DAMAGE:
        raise FileError(
            f"cannot read {path}: it is not a zip, or is cut short or damaged"
        ) from None
    return [
        Member(names, archive, info)
        for info in archive.infolist()
        if not info.filename.endswith(("/", "\\")) and (names := _names(info))
    ]


def _names(info: zipfile.ZipInfo) -> list[str]:
    """Split an entry's name. As in `unzip`, no `..` or leading `/` takes it out of the zip."""
    name = info.filename
    if not info.flag_bits & _NAME_IS_UTF_8:
        with suppress(UnicodeError):  # Many programs write UTF-8 without setting the flag.
            name = name.encode("cp437").decode()
    return [each for each in name.replace("\\", "/").split("/") if each not in ("", ".", "..")]
