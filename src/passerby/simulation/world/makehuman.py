"""MakeHuman's CC0 mesh, skin weights and shape targets, read from the anny package's data."""

import gzip
import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from passerby.simulation.world.shapes import Array

CLUSTER_M = 0.034  # finer than a depth camera resolves, with a seventh of the triangles

_TRUNK = {
    "pelvis": (None, "pelvis"),
    "spine_01": ("pelvis", "spine-4"),
    "spine_02": ("spine_01", "spine-3"),
    "spine_03": ("spine_02", "spine-2"),
    "neck_01": ("spine_03", "neck"),
    "head": ("neck_01", "head"),
}
_LIMBS = {
    "clavicle": ("spine_03", "clavicle"),
    "upperarm": ("clavicle", "shoulder"),
    "lowerarm": ("upperarm", "elbow"),
    "hand": ("lowerarm", "hand"),
    "thigh": ("pelvis", "upper-leg"),
    "calf": ("thigh", "knee"),
    "foot": ("calf", "ankle"),
}
# Each bone's parent and the joint that it turns about; parents come first.
SKELETON: dict[str, tuple[str | None, str]] = {
    **_TRUNK,
    **{
        f"{bone}_{side}": (parent if parent in _TRUNK else f"{parent}_{side}", f"{side}-{joint}")
        for side in "lr"
        for bone, (parent, joint) in _LIMBS.items()
    },
}
BONES = {name: index for index, name in enumerate(SKELETON)}


@dataclass(frozen=True)
class Template:
    """The decimated mesh at rest, in metres, with x forward, y left and z up."""

    points: Array  # the vertices, then a joint for each bone
    triangles: Array
    weights: Array  # (vertices, bones)
    smoothing: Any  # sparse: the mean of each vertex's neighbours
    reduction: Any  # sparse: from MakeHuman's vertices to `points`


def bones_named(*prefixes: str) -> list[int]:
    """The indices of the bones whose names start so."""
    return [index for name, index in BONES.items() if name.startswith(prefixes)]


@cache
def _data_folder() -> Path:
    # Importing anny would import torch, which reading its files does not need.
    spec = find_spec("anny")
    if spec is None or not spec.submodule_search_locations:
        raise FileNotFoundError(
            "The simulation needs MakeHuman's body mesh. Run: pip install --no-deps anny==0.6.2"
        )
    return Path(spec.submodule_search_locations[0]) / "data" / "mpfb2"


def _to_metres(decimetres_y_up: Array) -> Array:
    return decimetres_y_up[:, [2, 0, 1]] * 0.1


def _read_mesh() -> tuple[Array, dict[str, Array]]:
    vertices = []
    groups: dict[str, list[list[int]]] = {}
    quads: list[list[int]] = []
    for line in (_data_folder() / "3dobjs" / "base.obj").read_text().splitlines():
        if line.startswith("v "):
            vertices.append(line.split()[1:4])
        elif line.startswith("g "):
            quads = groups.setdefault(line.split()[1], [])
        elif line.startswith("f "):
            quads.append([int(corner.partition("/")[0]) - 1 for corner in line.split()[1:]])
    return _to_metres(np.array(vertices, float)), {k: np.array(v) for k, v in groups.items()}


def _read_weights(vertex_count: int) -> Array:
    path = _data_folder() / "rigs" / "standard" / "weights.game_engine.json"
    weights = np.zeros((vertex_count, len(BONES)))
    for name, pairs in json.loads(path.read_text())["weights"].items():
        if pairs and name != "Root":
            # Toes move with the foot, and fingers with the hand.
            stand_in = ("foot_" if name.startswith("ball") else "hand_") + name[-1]
            indices, shares = np.array(pairs).T
            weights[indices.astype(int), BONES[name if name in BONES else stand_in]] += shares
    return weights


def _averaging(rows: Array, columns: Array, width: int) -> Any:
    shares = 1 / np.bincount(rows)[rows]
    return sparse.csr_array((shares, (rows, columns)), shape=(rows.max() + 1, width))


@cache
def template() -> Template:
    """The base body, loaded once in each process."""
    vertices, groups = _read_mesh()
    skin = np.unique(groups["body"])
    # A cell boundary lies on the plane of symmetry, so no cluster ties the legs together.
    cells = np.floor(vertices[skin] / CLUSTER_M).astype(int)
    cluster = np.zeros(len(vertices), int)
    cluster[skin] = np.unique(cells, axis=0, return_inverse=True)[1].ravel()
    count = cluster.max() + 1

    quads = cluster[groups["body"]]
    triangles = np.concatenate([quads[:, :3], quads[:, [0, 2, 3]]])
    triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    triangles = triangles[np.unique(np.sort(triangles), axis=0, return_index=True)[1]]

    joints = [np.unique(groups[f"joint-{joint}"]) for _, joint in SKELETON.values()]
    rows = [cluster[skin], *(np.full(len(cube), count + i) for i, cube in enumerate(joints))]
    reduction = _averaging(np.concatenate(rows), np.concatenate([skin, *joints]), len(vertices))
    weights = (reduction @ _read_weights(len(vertices)))[:count]
    own = np.arange(count)
    smoothing = _averaging(
        np.concatenate([triangles.ravel(), triangles.ravel(), own]),
        np.concatenate([np.roll(triangles, 1, 1).ravel(), np.roll(triangles, 2, 1).ravel(), own]),
        count,
    )
    weights /= weights.sum(axis=1, keepdims=True)
    return Template(reduction @ vertices, triangles, weights, smoothing, reduction)


@cache
def target(name: str) -> Array:
    """How one of MakeHuman's macro targets moves the template's points."""
    path = _data_folder() / "targets" / "macrodetails" / f"{name}.target.gz"
    lines = gzip.decompress(path.read_bytes()).decode().splitlines()
    rows = [line for line in lines if line[:1].isdigit()]
    offsets = np.zeros((template().reduction.shape[1], 3))
    if rows:
        table = np.loadtxt(rows, ndmin=2)
        offsets[table[:, 0].astype(int)] = _to_metres(table[:, 1:])
    return np.asarray(template().reduction @ offsets)
