"""junkyard.lua again, as the tables that kernels/junkyard.h reads."""

import itertools
import math
from functools import cache
from typing import NamedTuple

import numpy as np
from bins import BINS, bins_near, fractions, starts_of
from scipy.spatial.transform import Rotation

SEED, PIECES_IN_HEAP, PITCH, BLEND = 7, 16, 0.36, 0.02
REACH_OF_SIZE = math.sqrt(2)  # The cone's rim is the farthest point of any piece.
UNION, BLENDED, DIFFERENCE = -1, -2, -3


class Join(NamedTuple):
    step: int
    first: "Join | int"  # A number is a piece's.
    second: "Join | int"


class Junkyard:
    """Draws its random numbers in the order that the scene does."""

    def __init__(self) -> None:
        self.random = fractions(SEED)
        self.pieces: list[list[float]] = []  # Position, size, the turn's inverse, and kind.
        places = itertools.product(range(-2, 3), repeat=3)
        self.heaps = [self.heap(PIECES_IN_HEAP, PITCH * np.array(zyx[::-1])) for zyx in places]

    def between(self, least: float, most: float) -> float:
        return least + (most - least) * next(self.random)

    def piece(self, middle: np.ndarray) -> int:
        kind, size = math.floor(self.between(1, 6)), self.between(0.03, 0.06)
        axis = np.array([self.between(-1, 1), self.between(-1, 1), 1])
        angle = math.radians(self.between(0, 360))
        inverse = Rotation.from_rotvec(-angle * axis / np.linalg.norm(axis)).as_matrix()
        position = middle + [self.between(-0.1, 0.1) for _ in range(3)]
        self.pieces.append([*position, size, *inverse.flat, kind, 0, 0])
        return len(self.pieces) - 1

    def heap(self, pieces: int, middle: np.ndarray) -> Join | int:
        if pieces == 1:
            return self.piece(middle)
        share = math.floor(self.between(pieces / 2, pieces))
        halves = self.heap(share, middle), self.heap(pieces - share, middle)
        chance = self.between(0, 1)
        return Join(DIFFERENCE if chance >= 0.75 else BLENDED if chance >= 0.4 else UNION, *halves)


def steps_of(tree: Join | int, near: tuple[int, ...]) -> list[int]:
    """The tree in postfix order, without the pieces that are not near."""
    if isinstance(tree, int):
        return [tree] if tree in near else []
    first, second = steps_of(tree.first, near), steps_of(tree.second, near)
    if first and second:
        return [*first, *second, tree.step]
    return first if tree.step == DIFFERENCE else first + second


def tables(cell: float) -> tuple[np.ndarray, np.ndarray]:
    """Where each bin's steps start, followed by all the steps; and the pieces."""
    yard = Junkyard()
    pieces = np.array(yard.pieces)
    near, bins = bins_near(pieces[:, :3], REACH_OF_SIZE * pieces[:, 3] + BLEND + cell)

    @cache
    def heap_steps(own: tuple[int, ...]) -> list[int]:
        steps = steps_of(yard.heaps[own[0] // PIECES_IN_HEAP], own)
        return [*steps, UNION] if steps else []

    starts, steps, listed = [], [], near.tolist()
    for first, end in itertools.pairwise(starts_of(bins).tolist()):
        starts.append(len(steps))
        for _, own in itertools.groupby(listed[first:end], lambda piece: piece // PIECES_IN_HEAP):
            steps += heap_steps(tuple(own))
    return np.concatenate([np.array([*starts, len(steps)]) + BINS**3 + 1, steps]), pieces
