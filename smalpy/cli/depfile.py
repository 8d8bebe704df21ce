"""Make rules that say what an output was built from."""

import os
import re
from collections.abc import Sequence

from smalpy.errors import FileError

# Make has no way to quote these in the name of a prerequisite.
_UNQUOTABLE = re.compile(r"[\0-\x1f;=\\]|\(.*\)$")


def make_rule(output: str, inputs: Sequence[str]) -> bytes:
    """Each input but the first gets an empty rule too, so deleting a header does not stop Make."""
    rules = [f"{_target(output)}: {' '.join(map(_quoted, inputs))}"]
    rules += [f"{_target(path)}:" for path in inputs[1:]]
    return os.fsencode("\n\n".join(rules) + "\n")


def _quoted(path: str) -> str:
    path = path.replace(os.sep, "/")
    if _UNQUOTABLE.search(path):
        raise FileError(f"a Make rule cannot name the file {path}")
    if path.startswith("~"):
        path = f"./{path}"
    return re.sub(r"[ #:*?\[\]|]", r"\\\g<0>", path).replace("$", "$$")


def _target(path: str) -> str:
    return _quoted(path).replace("%", r"\%").replace(r"\|", "|")
