"""Writes a Kinect2's frames as an unlabelled recording until Ctrl-C. Not run on a real camera."""

import argparse
import sys

from kinect2 import open_kinect2

from passerby import PasserbyError, RecordingWriter

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("folder", help="a new folder for the recording")
folder = parser.parse_args().folder

try:
    with open_kinect2() as (camera, frames), RecordingWriter(folder, camera) as recording:
        for frame in frames:
            recording.add(frame.depth, frame.stamp)  # and odometry=Pose(x, y, yaw_deg), if known
except KeyboardInterrupt:
    print(f"Stopped. Look at it with: passerby inspect {folder}", file=sys.stderr)
except PasserbyError as error:
    sys.exit(str(error))
