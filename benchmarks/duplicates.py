"""How well `passerby import` tells sensor noise from a person's step, in simulated scenes."""

import cmath
import math
from collections import Counter
from dataclasses import replace

from passerby.labelling.duplicates import Duplicates
from passerby.simulation.chance import generator
from passerby.simulation.depth.rendering import render
from passerby.simulation.depth.sensors import random_sensor
from passerby.simulation.depth.sequence import _SCENES
from passerby.simulation.walks import random_drive
from passerby.simulation.world import poses
from passerby.simulation.world.bodies import random_body
from passerby.simulation.world.layouts import random_building
from passerby.simulation.world.people import Person
from passerby.simulation.world.skinning import posed

SCENES, STILLS, STEP_M = 12, 3, 0.3


def measure(kind: str) -> Counter[str]:
    counts = Counter[str]()
    for index in range(SCENES):
        rng = generator(0, f"duplicates {kind}", index)
        sensor = random_sensor(rng, _SCENES.model_copy(update={"sensors": {kind: 1}}))
        height = sensor.mount.height_m
        place = ("shop", "hall", "office", "corridor")[index % 4]
        building = random_building(rng, place, lowest_ceiling=height + 0.25)
        view = random_drive(rng, building, height, 2)[0]
        figure = posed(random_body(rng, child=False), poses.upright(rng, "stand"))
        duplicates, heading = Duplicates(sensor.stated), cmath.rect(1, math.radians(view.yaw))
        duplicates.keep(render(rng, sensor, building, view, [])[0])
        for _ in range(STILLS):
            counts["still"] += 1
            counts["skipped"] += render(rng, sensor, building, view, [])[0] in duplicates
        for share in (0.3, 0.6, 0.9):
            spot = complex(view.x, view.y) + heading * share * min(sensor.far_m, 14)
            person = Person(figure, "standing", "stand", None, spot.real, spot.imag, view.yaw)
            before, labels = render(rng, sensor, building, view, [person])
            if labels and (labels[0].occlusion or 0) <= 0.5:
                spot += heading * 1j * STEP_M
                moved = replace(person, x=spot.real, y=spot.imag)
                duplicates.keep(before)
                counts["steps"] += 1
                counts["kept"] += render(rng, sensor, building, view, [moved])[0] not in duplicates
                counts["furthest"] = max(counts["furthest"], round(labels[0].x))
    return counts


if __name__ == "__main__":
    print(f"| sensor | still frames skipped | steps of {STEP_M} m kept | furthest step |")
    print("|---|---|---|---|")
    for sensor_kind in _SCENES.sensors:
        row = "{skipped} of {still} | {kept} of {steps} | {furthest} m".format_map(
            measure(sensor_kind)
        )
        print(f"| {sensor_kind} | {row} |", flush=True)
