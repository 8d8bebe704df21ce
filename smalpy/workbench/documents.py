"""Listings, reference cards and code, to view or to download."""

from smalpy.workbench.session import Session


class Documents:
    def __init__(self, session: Session) -> None:
        self._session = session
