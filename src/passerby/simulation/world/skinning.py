"""Puts a body into a pose."""

from dataclasses import dataclass, replace

import numpy as np

from passerby.simulation.world.bodies import Body
from passerby.simulation.world.makehuman import BONES, SKELETON, bones_named
from passerby.simulation.world.poses import Pose
from passerby.simulation.world.shapes import Array, Mesh, circle, loft, merge, rotation

_UNDER_A_COAT = bones_named("pelvis", "spine", "thigh", "calf")


@dataclass(frozen=True)
class Figure:
    """A posed body that faces along x, with the centre of its torso above the origin."""

    mesh: Mesh
    joints: Array
    head_top: float

    def joint(self, bone: str) -> Array:
        """Where a bone starts."""
        return np.asarray(self.joints[BONES[bone]])


def posed(body: Body, pose: Pose, seat_height: float | None = None) -> Figure:
    """The body in the pose, resting on the floor or on a seat."""
    turns = _bone_rotations(body, pose)
    joints = body.joints.copy()
    for bone, (parent, _) in SKELETON.items():
        if parent is not None:
            own, above = BONES[bone], BONES[parent]
            joints[own] = joints[above] + turns[above] @ (body.joints[own] - body.joints[above])
    shifts = joints - np.einsum("bij,bj->bi", turns, body.joints)
    blended = (body.weights @ turns.reshape(-1, 9)).reshape(-1, 3, 3)
    vertices = np.einsum("vij,vj->vi", blended, body.mesh.vertices) + body.weights @ shifts

    origin = vertices[body.torso].mean(axis=0)
    if seat_height is None:
        origin[2] = vertices[:, 2].min()
    else:
        origin[2] = joints[BONES["thigh_l"], 2] - 0.05 * body.stature - seat_height
    vertices -= origin
    vertices[:, 2] = np.maximum(vertices[:, 2], 0)
    mesh = replace(body.mesh, vertices=vertices)
    # Only on an upright body does cloth hang free of the legs.
    upright = pose.lean < 30 and all(leg.thigh < 45 and leg.shin > -85 for leg in pose.legs)
    if body.hem is not None and upright:
        mesh = merge([mesh, _hanging_cloth(body, vertices, body.hem)])
    return Figure(mesh, joints - origin, float(vertices[body.head, 2].max()))


def _straighten(body: Body, bone: str, child: str) -> Array:
    """The smallest rotation that makes a resting limb point straight down."""
    limb = body.joints[BONES[child]] - body.joints[BONES[bone]]
    x, y, z = limb / np.linalg.norm(limb)
    cross = np.array([(0, 0, x), (0, 0, y), (-x, -y, 0)])
    return np.asarray(np.eye(3) + cross + cross @ cross / (1 - z))


def _bone_rotations(body: Body, pose: Pose) -> Array:
    turns = {
        bone: rotation(pose.twist * share, pose.lean * (0.5 + 0.65 * share), pose.side_lean * share)
        for bone, share in (("pelvis", 0), ("spine_01", 0.4), ("spine_02", 0.7), ("spine_03", 1))
    }
    chest = turns["spine_03"]
    turns["neck_01"] = chest @ rotation(pose.head_turn / 2, pose.head_nod / 2)
    turns["head"] = chest @ rotation(pose.head_turn, pose.head_nod)
    for side, mirror, arm, leg in zip("lr", (1, -1), pose.arms, pose.legs, strict=True):
        upper, lower, hand = f"upperarm_{side}", f"lowerarm_{side}", f"hand_{side}"
        thigh, calf, foot = f"thigh_{side}", f"calf_{side}", f"foot_{side}"
        shrug = 0.25 * max(0.0, arm.forward - 70, arm.outward - 50) - 4
        turns[f"clavicle_{side}"] = chest @ rotation(roll=mirror * shrug)
        shoulder = chest @ rotation(0, -arm.forward, mirror * arm.outward)
        shoulder = shoulder @ rotation(-mirror * arm.twist)
        turns[upper] = shoulder @ _straighten(body, upper, lower)
        turns[lower] = shoulder @ rotation(0, -arm.elbow) @ _straighten(body, lower, hand)
        turns[hand] = turns[lower]
        splay = mirror * leg.outward
        turns[thigh] = rotation(0, -leg.thigh, splay) @ _straighten(body, thigh, calf)
        shin_splay = splay if leg.thigh < 45 else 0
        turns[calf] = rotation(splay, -leg.shin, shin_splay) @ _straighten(body, calf, foot)
        turns[foot] = rotation(splay + 5 * mirror, leg.toes_down)
    return np.array([turns[bone] for bone in BONES])


def _hanging_cloth(body: Body, vertices: Array, hem: float) -> Mesh:
    """A coat, skirt or loose shirt: rings around the trunk and both legs, from hem to chest."""
    covered = vertices[body.weights[:, _UNDER_A_COAT].sum(axis=1) > 0.9]
    outward = circle(14)
    rings = []
    for height in np.linspace(hem, 0.68, 5) * body.stature:
        gaps = np.abs(covered[:, 2] - height)
        band = covered[gaps < gaps.min() + 0.04]
        low, high = band.min(axis=0), band.max(axis=0)
        ring = (low + high) / 2 + np.sign(outward) * np.abs(outward) ** 0.8 * (high - low) * 0.51
        ring[:, 2] = height
        rings.append(ring)
    stack = np.array(rings)
    stack[1:-1] = (stack[:-2] + stack[1:-1] + stack[2:]) / 3
    return loft(stack, body.cloth)
