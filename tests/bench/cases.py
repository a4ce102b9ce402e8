"""What is meshed, and what is recorded of each attempt."""

from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
LOW, SIDE = -1.0, 2.0  # Every scene is meshed in this cube.
SWEPT_SCENE = "drilled"
SWEPT_COUNTS = (256, 1024, 4096, 16384, 65536)


class Skipped(Exception):
    """A mesher cannot take a case. The message says why."""


@dataclass(frozen=True)
class Case:
    path: Path
    resolution: int
    count: int | None = None  # Of the balls in blobs.lua.
    in_table: bool = True  # Otherwise only its warm time is wanted.

    @property
    def cell(self) -> float:
        return SIDE / self.resolution

    @property
    def label(self) -> str:
        name = self.path.name.removesuffix(".lua")
        return f"{name}, {self.count:,}" if self.count else name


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


def plan(resolution: int, tapes: list[Path]) -> list[Case]:
    """The table's cases and the chart's. Those of one scene run from coarse to fine."""
    resolutions = [resolution * eighths // 8 for eighths in (1, 2, 4, 8, 16)]
    swept = FOLDER / f"{SWEPT_SCENE}.lua"
    blobs = FOLDER / "blobs.lua"
    return [
        *(Case(swept, cells, in_table=cells == resolution) for cells in resolutions),
        Case(FOLDER / "gyroid.lua", resolution),
        *(Case(blobs, resolution, count, count in (4096, 65536)) for count in SWEPT_COUNTS),
        Case(FOLDER / "junkyard.lua", resolution),
        *(Case(tape.resolve(), resolution) for tape in tapes),
    ]
