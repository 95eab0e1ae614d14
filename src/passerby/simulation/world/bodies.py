"""Clothed bodies of random age, sex, build and stature, at rest."""

from dataclasses import dataclass

import numpy as np

from passerby.simulation.chance import Rng, pick
from passerby.simulation.world.makehuman import BONES, bones_named, target, template
from passerby.simulation.world.shapes import Array, Mesh, blob, material, merge, ripples

TORSO = bones_named("pelvis", "spine")


@dataclass(frozen=True)
class Body:
    """A skinned mesh that stands on z = 0 and faces along x."""

    mesh: Mesh
    joints: Array
    weights: Array  # (vertices, bones)
    stature: float
    head: Array  # vertex indices
    torso: Array
    hem: float | None  # the height of a coat's or skirt's hem, as a share of the stature
    cloth: float  # the reflectivity of the top


def random_body(rng: Rng, child: bool = False) -> Body:
    """A person in everyday clothes."""
    sex = pick(rng, ("female", "male"))
    if child:
        stature = rng.uniform(0.9, 1.5)
        baby = max(0.0, 1.3 - stature)
        ages = {"baby": baby, "child": 1 - baby}
    else:
        stature = float(np.clip(rng.normal(1.78 if sex == "male" else 1.65, 0.085), 1.45, 2.03))
        old = rng.random() ** 2
        ages = {"young": 1 - old, "old": old}
    points = _shape(rng, sex, ages)
    points[:, 2] -= points[:, 2].min()
    points *= stature / points[:, 2].max()
    points[:, :2] *= rng.uniform(0.94, 1.1) * rng.uniform(0.96, 1.04, 2)
    return _dressed(rng, points[: -len(BONES)], points[-len(BONES) :], stature, sex)


def _shape(rng: Rng, sex: str, ages: dict[str, float]) -> Array:
    origin = pick(rng, ("african", "asian", "caucasian"))
    muscle = pick(rng, ("minmuscle", "averagemuscle", "maxmuscle"))
    build = float(np.clip(rng.normal(0.25, 0.65), -0.9, 1.8))
    extreme = "maxweight" if build > 0 else "minweight"
    points = template().points.copy()
    for age, share in ages.items():
        prefix = f"universal-{sex}-{age}-{muscle}"
        points += share * target(f"{origin}-{sex}-{age}")
        points += share * (1 - abs(build)) * target(f"{prefix}-averageweight")
        points += share * abs(build) * target(f"{prefix}-{extreme}")
    return points


def _normals(vertices: Array, triangles: Array) -> Array:
    a, b, c = vertices[triangles.T]
    faces = np.repeat(np.cross(b - a, c - a), 3, axis=0)
    sums = [np.bincount(triangles.ravel(), axis, len(vertices)) for axis in faces.T]
    normals = template().smoothing @ np.stack(sums, axis=1)
    return np.asarray(normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12))


def _dressed(rng: Rng, skin: Array, joints: Array, stature: float, sex: str) -> Body:
    base = template()

    def share(*prefixes: str) -> Array:
        return np.asarray(base.weights[:, bones_named(*prefixes)].sum(axis=1))

    top, sleeves = share("spine", "clavicle", "pelvis"), share("upperarm", "lowerarm")
    trousers = share("thigh", "calf")
    coat = rng.random() < 0.35
    bulk = rng.uniform(0.02, 0.045) if coat else rng.uniform(0.004, 0.02)
    slack = rng.uniform(0.004, 0.022)
    thickness = bulk * (top + 0.75 * sleeves + rng.random() * share("neck"))
    thickness += slack * (trousers + 0.5 * share("calf")) + 0.01 * share("foot")
    thickness *= (1 + 0.3 * ripples(rng, skin, 0.2)) * stature / 1.7

    # Cloth bridges hollows: smooth the skin, but never let that make it thinner.
    normals = _normals(skin, base.triangles)
    smooth = skin
    for _ in range(rng.integers(2, 9)):
        smooth = base.smoothing @ smooth
    filled = np.maximum(((smooth - skin) * normals).sum(axis=1), 0) * top
    vertices = skin + normals * (thickness + filled + 0.003)[:, None]

    cloth, hair = material(rng, 0.07), material(rng, 0.35)
    shades = np.where(trousers > 0.5, material(rng, 0.18), cloth)
    shades[share("head", "hand", "neck") > 0.5] = 0.6
    shades[share("foot") > 0.5] = material(rng, 0.4)
    mesh = Mesh(vertices, base.triangles, shades[base.triangles[:, 0]].astype(np.float32))

    worn = [("head", part) for part in _headwear(rng, vertices[share("head") > 0.5], sex, hair)]
    worn += [("spine_03", part) for part in _back_wear(rng, vertices[share("spine_03") > 0.4])]
    rigid = np.eye(len(BONES))
    extra = [np.tile(rigid[BONES[bone]], (len(part.vertices), 1)) for bone, part in worn]
    weights = np.concatenate([base.weights, *extra])
    hem = None
    if coat or rng.random() < 0.45:
        long = rng.random() < (0.4 if coat or sex == "female" else 0.05)
        hem = rng.uniform(0.08, 0.38) if long else rng.uniform(0.42, 0.5)
    return Body(
        mesh=merge([mesh, *(part for _, part in worn)]),
        joints=joints,
        weights=weights,
        stature=stature,
        head=np.flatnonzero(weights[:, BONES["head"]] > 0.5),
        torso=np.flatnonzero(base.weights[:, TORSO].sum(axis=1) > 0.5),
        hem=hem,
        cloth=cloth,
    )


def _headwear(rng: Rng, head: Array, sex: str, hair: float) -> list[Mesh]:
    size = np.ptp(head, axis=0)
    crown = np.array([head[:, 0].min() + size[0] / 2, 0, head[:, 2].max()])

    def lump(back: float, down: float, scale: tuple[float, ...], shade: float) -> Mesh:
        return blob(rng, crown - size * (back, 0, down), size * scale, shade, 0.85)

    volume = rng.uniform(0.92, 1.15)
    parts = [lump(0.07, 0.28, (0.95 * volume, volume, 0.68 * volume), hair)]
    if rng.random() < (0.65 if sex == "female" else 0.08):
        length = rng.uniform(0.9, 1.7)
        parts.append(lump(0.25, 0.1 + length / 2, (0.8, rng.uniform(1.0, 1.4), length), hair))
    style, shade = rng.random(), material(rng)
    if style < 0.06:  # a hood or headscarf
        parts.append(lump(0.13, 0.55, (1.2, 1.4, 1.35), shade))
    elif style < 0.12:  # a cap
        parts.append(lump(-0.45, 0.3, (0.8, 0.9, 0.1), shade))
    elif style < 0.16:  # a hat with a brim
        parts += [lump(0, 0.25, (1.55, 1.85, 0.1), shade), lump(0, 0.1, (0.95, 1, 0.6), shade)]
    elif style < 0.22:  # a bun
        parts.append(lump(0.5, rng.uniform(0.05, 0.5), (0.45, 0.55, 0.45), hair))
    return parts


def _back_wear(rng: Rng, chest: Array) -> list[Mesh]:
    back, top, width = chest[:, 0].min(), chest[:, 2].max(), np.ptp(chest[:, 1])
    parts = []
    if rng.random() < 0.15:  # a backpack
        size = width * rng.uniform((0.4, 0.8, 1.0), (0.75, 1.05, 1.5))
        centre = (back - 0.3 * size[0], 0, top - size[2] / 2 - 0.04)
        parts.append(blob(rng, centre, size, material(rng, 0.2), 0.6))
    if rng.random() < 0.2:  # a collar, scarf or lowered hood
        size = width * np.array([0.6, 0.7, 0.35])
        parts.append(blob(rng, (back + 0.2 * width, 0, top), size, material(rng)))
    return parts
