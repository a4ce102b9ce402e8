"""What is meshed, and what is recorded of each attempt."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
LOW, SIDE = -1.0, 2.0  # Every scene is meshed in this cube.
MOST_REPEATS = 9
ENOUGH_MS = 1000  # A case is not run again once it has been meshing for this long.


class Skipped(Exception):
    """A mesher is absent, or cannot take such a case. The message says why."""


class Failed(Exception):
    """A mesher tried a case and made no mesh. The message says why."""


@dataclass(frozen=True)
class Case:
    path: Path
    resolution: int
    count: int | None = None  # Of the balls in blobs.lua.
    in_table: bool = True  # Otherwise only its warm time is wanted, for the chart.

    @property
    def cell(self) -> float:
        return SIDE / self.resolution

    @property
    def label(self) -> str:
        name = self.path.name.removesuffix(".lua")
        return f"{name}, {self.count:,}" if self.count else name


# Every mesher does this first, so that no cold time includes what is done once for all scenes.
WARM_UP = Case(FOLDER / "warm_up.vm", 32)


@dataclass
class Result:
    """Times are in milliseconds. None stands for what was not measured."""

    warm: float | None = None
    cold: float | None = None
    download: float | None = None
    write: float | None = None
    floor: float | None = None
    triangles: int | None = None
    volume: float | None = None
    working_bytes: int | None = None
    device: str | None = None
    skipped: str | None = None
    failed: str | None = None
