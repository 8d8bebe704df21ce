"""The exceptions that the library raises. Faults in a program are diagnostics instead."""


class SmalpyError(Exception):
    """A job cannot be done at all. The message is fit to show to a user."""


class UsageError(SmalpyError):
    """An argument makes no sense, such as an unknown target."""


class FileError(SmalpyError):
    """A file cannot be read or written."""


class TableError(SmalpyError):
    """A CPU or syntax table is faulty."""


class ImageError(SmalpyError):
    """A program cannot be put into the format asked for."""
