"""Prints the people in front of a Kinect2 until Ctrl-C. Not run on a real camera."""

import sys

from kinect2 import open_kinect2

from passerby import PasserbyError, Perceiver

try:
    perceive = Perceiver(track=True)  # finds the camera's height and tilt from the floor
    with open_kinect2() as (_, frames):
        for frame in frames:
            percept = perceive(frame)
            for problem in percept.problems:
                print(problem.message, file=sys.stderr)
            seen = [f"#{p.id} {p.posture} at ({p.x:.2f}, {p.y:.2f})" for p in percept.people]
            print("cannot see" if percept.people.blind else "; ".join(seen) or "nobody", flush=True)
except KeyboardInterrupt:
    pass
except PasserbyError as error:
    sys.exit(str(error))
