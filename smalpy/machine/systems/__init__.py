"""The console services that a CPU table can pick, by `system`."""

from smalpy.machine.systems.chip8 import Chip8
from smalpy.machine.systems.cpm import Cpm
from smalpy.machine.systems.hawk import HawkMonitor
from smalpy.machine.systems.lc3 import Lc3
from smalpy.machine.systems.plain import System, services_of

SYSTEMS: dict[str, type[System]] = {
    "plain": System,
    "cp/m": Cpm,
    "lc3-traps": Lc3,
    "chip8-screen": Chip8,
    "hawk-monitor": HawkMonitor,
}

__all__ = ["SYSTEMS", "System", "services_of"]
