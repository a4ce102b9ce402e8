"""Other meshers. Each module has a class `Mesher`, and imports what only it needs."""

from typing import Any, Protocol

import numpy as np


class Mesher(Protocol):
    """Made from a case, which is when it compiles and allocates."""

    device: str
    on_gpu: bool

    def mesh(self) -> Any:
        """Evaluates the field and meshes it. Returns when the mesh is complete."""

    def arrays(self, mesh: Any) -> tuple[np.ndarray, np.ndarray]:
        """Positions and triangles, on the host."""
