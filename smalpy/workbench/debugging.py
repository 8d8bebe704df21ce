"""Starting a program, moving it, and showing its registers and memory."""

from smalpy.workbench.session import Session


class Debugging:
    def __init__(self, session: Session) -> None:
        self._session = session
