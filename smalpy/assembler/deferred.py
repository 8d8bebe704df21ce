"""Handlers whose modules are imported only when a program uses them, to keep start-up short."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def deferred(module: str, name: str) -> Callable[..., Any]:
    """Stand for a function of one of smalpy's modules, which is imported at the first call."""
    function: Callable[..., Any] | None = None

    def call(*arguments: Any) -> Any:
        nonlocal function
        if function is None:
            function = getattr(import_module(f"smalpy.{module}"), name)
        return function(*arguments)

    return call
