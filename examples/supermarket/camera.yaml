image_width: 512
image_height: 424
camera_matrix:
  rows: 3
  cols: 3
  data: [365.456, 0.0, 254.878, 0.0, 365.456, 205.395, 0.0, 0.0, 1.0]
distortion_model: plumb_bob
distortion_coefficients:
  rows: 1
  cols: 5
  data: [0.0905, -0.268, 0.0, 0.0, 0.095]
depth_unit_m: 0.001
mount: {height_m: 1.047, pitch_deg: 8.45, roll_deg: -0.17}
