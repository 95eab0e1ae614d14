"""A furnished building: its mesh, its free floor, and the spots that people use."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import open3d as o3d
from scipy import ndimage

from passerby.simulation.world.shapes import Array, Mesh, merge, rotation

CELL_M = 0.06
HEADROOM_M = 1.75  # things above this take up no floor


@dataclass(frozen=True)
class Spot:
    """A place for a person: a seat, or with no seat height a doorway or the floor under a sign."""

    x: float
    y: float
    yaw: float
    seat_height: float | None = None
    at_desk: bool = False

    def moved(self, x: float, y: float, yaw: float) -> "Spot":
        """Turned about the origin, then shifted."""
        dx, dy, _ = rotation(yaw) @ (self.x, self.y, 0)
        return replace(self, x=x + dx, y=y + dy, yaw=self.yaw + yaw)


@dataclass(frozen=True)
class Piece:
    """Furniture that stands around the origin, with its front towards x."""

    mesh: Mesh
    spots: tuple[Spot, ...] = ()

    @cached_property
    def footprint(self) -> tuple[Array, Array] | None:
        """The corners of the floor that it takes up."""
        low = self.mesh.vertices[self.mesh.vertices[:, 2] < HEADROOM_M, :2]
        return (low.min(axis=0), low.max(axis=0)) if len(low) else None


@dataclass
class Building:
    """A floor from (0, 0) to (length, width). Furnish it first, then query it."""

    length: float
    width: float
    ceiling: float
    parts: list[Mesh] = field(default_factory=list)
    spots: list[Spot] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._taken = np.ones((int(self.length / CELL_M) + 1, int(self.width / CELL_M) + 1), bool)
        self._taken[1:-1, 1:-1] = False

    def add(self, piece: Piece, x: float, y: float, yaw: float = 0.0, force: bool = False) -> bool:
        """Puts a piece down, unless its floor is taken."""
        if piece.footprint is not None:
            low, high = piece.footprint
            us, vs = (
                np.linspace(a, b, int((b - a) / CELL_M * 1.5) + 2)
                for a, b in zip(low, high, strict=True)
            )
            cos, sin, _ = rotation(yaw)[:, 0]
            cells = self._cells(x + us[:, None] * cos - vs * sin, y + us[:, None] * sin + vs * cos)
            if not force and self._taken[cells].mean() > 0.06:
                return False
            self._taken[cells] = True
        self.parts.append(piece.mesh.moved((x, y, 0), yaw))
        self.spots += [spot.moved(x, y, yaw) for spot in piece.spots]
        return True

    def _cells(self, x: Array, y: Array) -> tuple[Array, Array]:
        rows, columns = self._taken.shape
        return (
            np.minimum(np.maximum(x / CELL_M, 0), rows - 1).astype(int),
            np.minimum(np.maximum(y / CELL_M, 0), columns - 1).astype(int),
        )

    @cached_property
    def mesh(self) -> Mesh:
        """Everything in the building."""
        return merge(self.parts)

    @cached_property
    def scene(self) -> Any:
        """The mesh, ready for rays."""
        return self.mesh.raycaster()

    @cached_property
    def _clearance(self) -> Array:
        return np.asarray(ndimage.distance_transform_edt(~self._taken) * CELL_M)

    def clearance(self, points: Array) -> Array:
        """The distance from each point on the floor to the nearest wall or furniture."""
        return np.asarray(self._clearance[self._cells(points[..., 0], points[..., 1])])

    def towards_nearest(self, point: Array) -> float:
        """The heading, in degrees, to the nearest wall or furniture."""
        steps = 2 * CELL_M * np.eye(2)
        dx, dy = self.clearance(point - steps) - self.clearance(point + steps)
        return float(np.degrees(np.arctan2(dy, dx)))

    def free_share(self, starts: Array, ends: Array) -> Array:
        """How far along each segment the first obstacle is; above 1, the segment is free."""
        rays = np.concatenate(np.broadcast_arrays(starts, ends - starts), axis=-1)
        hits = self.scene.cast_rays(o3d.core.Tensor(rays.astype(np.float32)), nthreads=1)
        return np.asarray(hits["t_hit"].numpy())
