"""Starting a program, moving it, and showing its registers and memory."""

from typing import TYPE_CHECKING

from smalpy.errors import UsageError
from smalpy.workbench.debugging_records import Move, Progress, Unbuilt
from smalpy.workbench.project import Project
from smalpy.workbench.session import Session

if TYPE_CHECKING:
    from smalpy.workbench.debugging_run import Run


class Debugging:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._started: Run | None = None

    @property
    def _run(self) -> "Run":
        if self._started is None:
            raise UsageError("no program has been started")
        return self._started

    def start(self, project: Project, test: str | None) -> Unbuilt | None:
        """Load the program, for an ordinary run or for a test. Errors leave nothing loaded."""
        from smalpy.workbench.debugging_run import Run
        from smalpy.workbench.debugging_start import debugger_for

        self.forget()
        found = debugger_for(project, test)
        if isinstance(found, dict):
            return found
        self._session.started, self._started = found, Run(found)
        return None

    def forget(self) -> None:
        self._session.started = self._started = None

    def begin(self, move: Move) -> None:
        self._run.begin(move)

    def advance(self, most_steps: int | None) -> Progress:
        """Carry the move on for a moment."""
        return self._run.advance(most_steps)

    def pause(self) -> None:
        self._run.pause()
