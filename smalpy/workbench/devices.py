"""The console, the screens and the keyboard of a running program."""

from smalpy.workbench.session import Session


class Devices:
    def __init__(self, session: Session) -> None:
        self._session = session
