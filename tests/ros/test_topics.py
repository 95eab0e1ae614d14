import pytest

from passerby.errors import PasserbyError
from passerby.ros.messages import CAMERA_INFO, CLOUD, COMPRESSED_IMAGE, IMAGE, SCAN, TF
from passerby.ros.topics import Topic, choose


def topics(text):
    """Each word is a name, which ends as its type's names do, and then perhaps `=encoding`."""
    endings = {"info": CAMERA_INFO, "compressed": COMPRESSED_IMAGE, "Depth": COMPRESSED_IMAGE}
    endings |= {"zstd": COMPRESSED_IMAGE, "cloud": CLOUD}
    endings |= {"points": CLOUD, "points2": CLOUD, "scan": SCAN, "tf": TF, "tf_static": TF}
    for word in text.split():
        name, _, encoding = word.partition("=")
        yield Topic(
            name, next((t for e, t in endings.items() if name.endswith(e)), IMAGE), encoding
        )


# Each robot's first topic is the one to choose, and its second is the CameraInfo to go with it.
ROBOTS = {
    "realsense": """/c/camera/depth/image_rect_raw /c/camera/depth/camera_info
        /c/camera/color/image_raw /c/camera/color/camera_info /c/camera/infra1/image_rect_raw
        /c/camera/aligned_depth_to_color/image_raw /c/camera/aligned_depth_to_color/camera_info
        /c/camera/depth/image_rect_raw/compressed /c/camera/depth/image_rect_raw/compressedDepth
        /c/camera/depth/color/points /scan /velodyne_points /local_costmap/voxel_points""",
    "realsense sdk": """/device_0/sensor_0/Depth_0/image/data=mono16
        /device_0/sensor_0/Depth_0/info/camera_info /device_0/sensor_1/Color_0/info/camera_info
        /device_0/sensor_0/Infrared_1/image/data=mono16""",
    "kinect2": """/kinect2/sd/image_depth /kinect2/sd/camera_info /kinect2/sd/image_ir=16UC1
        /kinect2/sd/image_depth_rect /kinect2/hd/image_depth_rect /kinect2/hd/camera_info
        /kinect2/hd/image_color /kinect2/sd/points""",
    "azure": """/depth/image_raw /depth/camera_info /depth_to_rgb/image_raw /points2
        /depth_to_rgb/camera_info /rgb_to_depth/image_raw /ir/image_raw=mono16""",
    "gazebo": """/rgbd_camera/depth_image /rgbd_camera/camera_info /rgbd_camera/image
        /rgbd_camera/points""",
    "colour named depth": """/depth_camera/depth/image_raw /depth_camera/depth/camera_info
        /depth_camera/image_raw /depth_camera/camera_info /depth_camera/ir/image_raw""",
    "compressed only": """cam/depth/image/compressedDepth /cam/depth/camera_info
        cam/depth/image/compressed""",
    "oak": """/oak/stereo/image_raw=16UC1 /oak/stereo/camera_info /oak/points /oak/rgb/image_raw
        /oak/left/image_raw=mono8 /oak/left/image_raw/compressedDepth""",
    "zed": """/zed/node/depth/depth_registered /zed/node/depth/camera_info
        /zed/node/confidence/confidence_map=32FC1 /zed/node/mapping/fused_cloud""",
    "orbbec": """/camera/depth/image_raw /camera/depth/camera_info /camera/depth/image_unaligned
        /camera/depth_registered/points /camera/obstacles_cloud""",
    "openni": """/xtion/depth_registered/image_raw /xtion/depth_registered/camera_info
        /xtion/depth_registered/hw_registered/image_rect /xtion/depth_registered/rectified_points
        /xtion/depth_registered/sw_registered/image_rect""",
    "every transport of every image": """/cam/depth/image_rect_raw /cam/depth/camera_info
        /cam/depth/image_rect_raw/zstd /cam/infra1/image_rect_raw/compressedDepth
        /usb_cam/image_raw /usb_cam/image_raw/compressedDepth /usb_cam/camera_info""",
    "unnamed, compressed": "/tof/image/compressedDepth /tof/camera_info",
    "unnamed": "/tof/image=32FC1 /tof/camera_info /grey/image=mono16 /tof/confidence=16UC1",
}


@pytest.mark.parametrize("robot", ROBOTS)
def test_one_camera_is_one_choice(robot):
    image, info, *others = topics(ROBOTS[robot])
    choice = choose([*others, info, image])
    assert (choice.topic, choice.camera_info, choice.kind) == (image, info, "depth")


@pytest.mark.parametrize(
    "text",
    [
        "/camera/depth/points /camera/depth/image_raw",  # the image has no CameraInfo
        "/camera/depth/points /velodyne_points /scan",
        "/os1/points /os1/range_image=mono16 /scan",
        "/scan /camera/rgb/image_raw=rgb8",
    ],
)
def test_a_cloud_or_a_scan_where_no_image_will_do(text):
    assert choose(topics(text)).topic.name == text.split()[0]


@pytest.mark.parametrize(
    "text",
    [
        "/front/depth/image_raw /rear/depth/image_raw",
        "/spot/depth/frontleft/image /spot/depth/frontright/image",
        "/camera/depth/image_raw /camera2/depth/points",
        "/camera/depth/image_raw /camera/rear/depth/image_raw",
        "/robot/front/depth/image_raw /robot/rear/depth/points",
        "back_scan front_scan",
    ],
)
def test_several_sensors_are_listed(text):
    with pytest.raises(PasserbyError, match=f"--topic: {text.replace(' ', ', ')}$"):
        choose(topics(f"{text} /tf /camera/rgb/image_raw"))


def test_a_wanted_topic_needs_neither_its_slash_nor_its_transport():
    known = list(topics("a/depth/compressedDepth /b/depth /b/rgb=rgb8 /tf"))
    assert choose(known, "/a/depth").topic == known[0]
    assert choose(known, "b/depth").topic == known[1]
    for wanted, cause in {"/c": "nothing on /c", "/b/rgb": "rgb8", "tf": "TFMessage"}.items():
        with pytest.raises(PasserbyError, match=f"{cause}.*/b/depth, a/depth/compressedDepth$"):
            choose(known, wanted)


def test_with_nothing_that_fits_the_topics_are_listed():
    with pytest.raises(PasserbyError, match=r"no topic holds depth.*: /depth \(mono8\), /tf"):
        choose(topics("/tf /depth=mono8"))


def test_another_lenss_camera_info_is_taken_only_in_the_same_frame():
    colour = Topic("/camera/rgb/camera_info", CAMERA_INFO, frame_id="rgb")
    for frame, expected in (("rgb", colour), ("ir", None), ("", None)):
        image = Topic("/camera/depth_registered/image", IMAGE, frame_id=frame)
        assert choose([image, colour]).camera_info == expected


def test_tf_comes_from_the_robots_own_namespace():
    choice = choose(topics("/a/depth/image /a/tf /a/tf_static /b/tf tf /a/other_tf"))
    assert [topic.name for topic in choice.transforms] == ["/a/tf", "/a/tf_static", "tf"]
