"""A Kinect2's frames, through pylibfreenect2. This has not been run on a real camera."""

import time
from contextlib import contextmanager
from itertools import count

import numpy as np
from pylibfreenect2 import FrameType, Freenect2, SyncMultiFrameListener

from passerby import Camera, Frame, PasserbyError

PATIENCE_S = 5


@contextmanager
def open_kinect2():
    """Gives the camera, and its frames without end."""
    driver = Freenect2()
    if not driver.enumerateDevices():
        raise PasserbyError("no Kinect2. Check its power, its USB 3 port and the udev rules.")
    device = driver.openDefaultDevice()
    listener = SyncMultiFrameListener(FrameType.Depth)
    device.setIrAndDepthFrameListener(listener)
    device.startStreams(rgb=False, depth=True)
    try:
        ir = device.getIrCameraParams()  # known only once the device has started
        # libfreenect2's images are mirrored. Flipping them back moves cx and negates p2.
        camera = Camera(
            512, 424, ir.fx, ir.fy, 511 - ir.cx, ir.cy, (ir.k1, ir.k2, ir.p1, -ir.p2, ir.k3)
        )
        yield camera, _frames(listener, camera)
    finally:
        device.stop()
        device.close()


def _frames(listener, camera):
    for number in count():
        deadline = time.monotonic() + PATIENCE_S
        while not listener.hasNewFrame():  # waitForNewFrame alone would not hear Ctrl-C
            if time.monotonic() > deadline:
                raise PasserbyError("the Kinect2 sends no frames. Check its power and its cable.")
            time.sleep(0.001)
        stamp, frames = time.time(), listener.waitForNewFrame()
        millimetres = frames["depth"].asarray()[:, ::-1]  # float32, in the driver's memory
        depth = np.where((millimetres > 0) & (millimetres < 65535), millimetres.round(), 0)
        listener.release(frames)
        yield Frame(number, stamp, depth.astype(np.uint16), camera)
