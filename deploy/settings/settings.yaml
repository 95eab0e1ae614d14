# The node's settings, for compose.yaml. Every key is optional: see docs/node.md.
# topic: /camera/depth/image_raw
# lasers: [/front/scan, /rear/scan]
# mount: {height_m: 1.2, pitch_deg: 10, roll_deg: 0}
