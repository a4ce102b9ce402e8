"""The table of marching cubes that kernels/dense.cuh reads."""

import numpy as np

CASE_BYTES = 16


def faces() -> list[list[int]]:
    """The corners of each face, counter-clockwise from outside."""
    found = []
    for normal, u, v in ((1, 2, 4), (2, 4, 1), (4, 1, 2)):
        found.append([0, v, u + v, u])
        found.append([normal + corner for corner in (0, u, u + v, v)])
    return found


def edge_between(a: int, b: int) -> int:
    return 4 * min(a, b) + (a ^ b).bit_length() - 1


def segments(inside: int) -> dict[int, int]:
    """On each face, joins every edge that enters the solid to the next that leaves it."""
    following = {}
    for face in faces():
        sides = zip(face, face[1:] + face[:1], strict=True)
        crossed = [(a, b) for a, b in sides if (inside >> a ^ inside >> b) & 1]
        for side, after in zip(crossed, crossed[1:] + crossed[:1], strict=True):
            if inside >> side[1] & 1:
                following[edge_between(*side)] = edge_between(*after)
    return following


def case_table() -> np.ndarray:
    table = np.zeros((256, CASE_BYTES), np.uint8)
    for inside, row in enumerate(table):
        following, edges = segments(inside), []
        while following:
            hub, last = following.popitem()
            while (after := following.pop(last)) != hub:
                edges += [hub, last, after]
                last = after
        row[: 1 + len(edges)] = [len(edges) // 3, *edges]
    return table
