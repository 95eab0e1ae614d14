"""Works labelCloud's own controller, readers and writer, with no window.

Each line of standard input is a folder and the Python of one sitting, in JSON. labelCloud is GPL,
reads its settings from the current folder on import, and logs to it: so it has its own process.
"""

import json
import logging
import os
import sys
import tempfile
from importlib.resources import files
from unittest.mock import MagicMock

import open3d  # noqa: F401  (before the stand-ins, and only once)

# What draws is not installed, and neither is the part of setuptools that has been withdrawn.
for name in ("OpenGL", "OpenGL.GL", "PyQt5", "PyQt5.QtCore", "PyQt5.QtGui", "PyQt5.QtWidgets"):
    sys.modules[name] = MagicMock()
sys.modules["OpenGL"].GL.glGenBuffers = range
sys.modules["labelCloud.view.gui"] = MagicMock()
sys.modules["pkg_resources"] = MagicMock(resource_filename=lambda p, name: str(files(p) / name))
logging.disable(logging.WARNING)


def sit(folder, steps):
    os.chdir(folder)
    for module in [m for m in sys.modules if m.startswith("labelCloud") and "view.gui" not in m]:
        del sys.modules[module]
    from labelCloud.control.config_manager import ConfigManager, config
    from labelCloud.control.controller import Controller
    from labelCloud.model import BBox

    defaults = type(config)(comment_prefixes=";")
    defaults.read(ConfigManager.PATH_TO_DEFAULT_CONFIG)
    missing = [
        key for part in defaults.sections() for key in defaults[part] if key not in config[part]
    ]
    assert not missing, missing

    app, seen = Controller(), []
    app.startup(MagicMock())

    def look():
        points = app.pcd_manager.pointcloud.points
        boxes = [
            [box.classname, *box.center[:2], box.height, int(box.is_inside(points).sum())]
            for box in app.bbox_controller.bboxes
        ]
        seen.append({"name": app.pcd_manager.pcd_name, "boxes": boxes})

    def browse():
        look()
        while app.pcd_manager.pcds_left():
            app.next_pcd()
            look()

    exec(steps, {"app": app, "boxes": app.bbox_controller, "BBox": BBox, "browse": browse})
    app.save()  # as closing the window does
    return seen


for line in sys.stdin:
    answer = sit(*json.loads(line))
    os.chdir(tempfile.gettempdir())
    print("ANSWER", json.dumps(answer), flush=True)
