"""The console of a program that a person is watching, and may type at at any moment."""

from smalpy.machine.console import Console
from smalpy.machine.keys import KeyEvent


class LiveConsole(Console):
    is_live = True

    def __init__(self, most: int | None = None) -> None:
        super().__init__(most=most)
        self.can_ask = True
        self._releases: set[KeyEvent] = set()  # One for each key that has ever been pressed.

    def show_typed(self, keys: bytes) -> None:
        self.write(keys)

    def type(self, keys: bytes) -> None:
        if keys:
            self._forget_future()
        super().type(keys)

    def send(self, event: KeyEvent) -> None:
        self._forget_future()
        self._releases.add(KeyEvent(False, event.code))
        self._keys += event.encoded()

    def _forget_future(self) -> None:
        """After a step back, the old keys come again at their steps, until a new one is typed."""
        now = self.clock()
        # A step that found no key has been taken back, so its look is one step ahead.
        later = [at for at, step in self._absent_until.items() if step > now + 1]
        if not later:
            return
        first = max(min(later), self._taken)
        for at in later:
            del self._absent_until[at]
        self._absent_until[first] = now
        del self._keys[first:]
        self._keys += b"".join([event.encoded() for event in sorted(self._releases)])
