# Every number that the pipeline reads. docs/pipeline.md explains them.
code: src/passerby
workers: null  # one for each core, up to 8

simulate:
  seed: 1
  empty_share: 0.15
  people_per_frame: [2, 6]
  child_share: 0.12
  frames_per_building: 7
  splits:
    train:
      recordings: 330
      frames: 20
      places: {shop: 0.32, office: 0.31, home: 0.19, corridor: 0.08, hall: 0.1}
      sensors: {kinect2: 0.26, short_tof: 0.12, small_tof: 0.07, structured_light: 0.41, stereo: 0.14}
      postures: {standing: 0.56, squatting: 0.22, other: 0.22}
      mount_height_m: [0.3, 2.5]
      max_roll_deg: 15
      typical_range_m: 3.3
      far_share: 0.3
      max_range_m: 18
      errors: {height_m: 0.02, tilt_deg: 0.7, scale: 0.015}
    validation:
      recordings: 80
      frames: 20
      places: {shop: 0.27, office: 0.33, home: 0.18, corridor: 0.1, hall: 0.12}
      sensors: {kinect2: 0.22, short_tof: 0.14, small_tof: 0.08, structured_light: 0.41, stereo: 0.15}
      postures: {standing: 0.66, squatting: 0.15, other: 0.19}
      mount_height_m: [0.3, 2.5]
      max_roll_deg: 15
      typical_range_m: 3.3
      far_share: 0.3
      max_range_m: 18
      errors: {height_m: 0.02, tilt_deg: 0.7, scale: 0.015}
    test:
      recordings: 75
      frames: 20
      places: {shop: 1}
      sensors: {kinect2: 1}
      postures: {standing: 0.68, squatting: 0.22, other: 0.1}
      mount_height_m: [1.0, 1.7]
      max_roll_deg: 2
      typical_range_m: 4.5
      far_share: 0.45
      max_range_m: 18
      errors: {height_m: 0.01, tilt_deg: 0.15, scale: 0.003}

validate:
  max_range_m: 30
  height_m: [0.3, 2.4]
  support_radius_m: 0.6
  min_support_points: 1
  min_posture_share: 0.02
  min_place_share: 0.003
  min_free_share: 0.6  # of a map's painted cells

own:  # your recordings, in data/recordings
  share: 0.25  # of what training sees
  max_weight: 20  # simulated frames that one of yours may count as
  retake_shift_m: 0.14
  split_by: recording  # or day
  test_share: 0.3

detector: cascade  # or paper
detectors:
  cascade:
    depth:
      candidates:
        voxel_m: 0.06
        sample_spacing_m: 0.03
        max_range_m: 20
        ground_band_m: 0.05
        ground_band_growth: 0.008
        object_band_m: 2.05
        free_space_band_m: 2.25
        free_space_min_voxels: 5
        free_space_gap_m: 0.06
        smoothing_cells: 1.5
        link_radius_cells: 3
        min_voxels: 12
        min_top_m: 0.45
      screen: {rows: 44, columns: 24, cell_m: 0.05, min_log_odds: -2.5}
      descriptor: {kind: fpfh, layers: 5, extents: true, normal_radius_m: 0.13, feature_radius_m: 0.18}
      people: {body_radius_m: 0.45, suppression_m: 0.38, posture_weights: {squatting: 10, standing: 2.5}}
    classifier: svm
    classes: postures
    svm:
      c: [1, 3]
      gamma: [0.5, 1]  # over the number of features
      search_samples: 5000
      max_people: 6000
      random_negatives: 4000
      hard_negatives: 500
      mining_rounds: 1
  paper:
    depth:
      candidates:
        voxel_m: 0.06
        sample_spacing_m: 0.03
        max_range_m: 20
        ground_band_m: 0.05
        ground_band_growth: 0.008
        object_band_m: 2.05
        free_space_band_m: 2.25
        free_space_min_voxels: 5
        free_space_gap_m: 2.25  # the whole column
        smoothing_cells: 1.8
        link_radius_cells: 4
        min_voxels: 18
        min_top_m: 0.55
      screen: null
      descriptor:
        kind: fpfh  # or shot, vfh, iron, template: docs/study.md
        layers: 5
        extents: false
        normal_radius_m: 0.13
        feature_radius_m: 0.18
        iron: {cell_m: 0.18, radius_m: 0.45, min_points: 4, max_roundness: 0.5, min_breadth: 0.1}
        template: {rows: 14, columns: 14, cell_m: 0.05, depth_m: 0.4, headroom_m: 0.1, tries: 3, separation_m: 0.15}
      people: {body_radius_m: 0.45, suppression_m: 0.4, posture_weights: {}}
    classifier: svm  # or adaboost, template
    classes: postures  # or two
    adaboost: {trees: 200, mining_trees: 50, tree_depth: 3, features_per_split: 12}
    svm:
      c: [2, 8]
      gamma: [0.5, 1]
      search_samples: 5000
      max_people: 12000
      random_negatives: 10000
      hard_negatives: 4000
      mining_rounds: 1

featurize:
  recording_share: 1  # of the training and of the validation recordings
  person_within_m: 0.4
  nobody_beyond_m: 0.5

train:
  seed: 1
  net:
    channels: [16, 32, 32, 48]
    strides: [2, 2, 1, 2]
    embedding: 48
    steps: 16000
    batch: 128
    learning_rate: 0.004
    weight_decay: 0.05
    held_out_every: 7
    person_within_m: 0.42
    nobody_beyond_m: 0.6
    person_draw_floor: 0.4
    nobody_draw_floor: 0.04
    place_weight: 1.5
    posture_weight: 0.7
    augmentation: {shift_m: 0.08, lift_m: 0.04, stretch: 0.07, lean: 0.06, hole_m: 0.3, hole_share: 0.25}
  default_fppi: 0.05

protocol:
  match_radius_m: 0.5
  fppi: 0.1

evaluate:
  reasonable_occlusion: 0.35
  far_m: [8, 12]
  range_edges_m: [0, 2, 4, 8, 12, 20]
  occlusion_edges: [0, 0.1, 0.35, 0.65, 0.9]
  height_edges_m: [0.8, 1.3, 1.6, 1.8, 2.2]
  pictures: 6

benchmark:
  frames: 75
  rounds: 2

gate:
  min_recall: 0.84
  min_reasonable_recall: 0.93
  min_far_recall: 0.9
  min_squatting_recall: 0.9
  max_log_average_miss_rate: 0.14
  min_default_recall: 0.82
  max_default_fppi: 0.1
  min_standing_accuracy: 0.98
  min_squatting_accuracy: 0.98
  min_own_recall: 0.7  # these two apply once you have test recordings
  max_own_default_fppi: 0.3
  max_p99_ms: 33  # a frame at 30 Hz
  min_speedup: 10

laser:  # people in a 2D laser's scans: docs/laser.md
  simulate:
    seed: 1
    scanners: {safety: 0.3, compact: 0.35, cheap: 0.35}
    height_m: [0.1, 0.6]
    postures: {standing: 0.9, squatting: 0.04, other: 0.06}
    child_share: 0.08
    empty_share: 0.1
    max_range_m: 8  # people further off, or with fewer returns, count neither way
    min_returns: 3
    pairs: false
    splits:
      train:
        recordings: 400
        buildings: 3
        scans_per_building: 25
        places: {shop: 0.15, office: 0.3, home: 0.15, corridor: 0.15, hall: 0.25}
      validation:
        recordings: 50
        buildings: 2
        scans_per_building: 15
        places: {shop: 0.15, office: 0.3, home: 0.15, corridor: 0.15, hall: 0.25}
      test:
        recordings: 60
        buildings: 2
        scans_per_building: 15
        places: {shop: 0.2, office: 0.2, home: 0.2, corridor: 0.2, hall: 0.2}
  method: net  # or slides
  methods:
    net:
      run:
        segments: {jump_m: 0.1, min_points: 2, max_width_m: 1.2}
        features:
          speed: false
          neighbours: 3
          windows:
            - {cells: 16, width_m: 0.32, depth_m: 0.12}
            - {cells: 32, width_m: 1.1, depth_m: 0.25}
            - {cells: 24, width_m: 1.5, depth_m: 0.8}
            - {cells: 24, width_m: 4.5, depth_m: 2.5}
        pairs: {stride_m: 0.3, body_m: 0.36}
        history: {views: 6, apart_s: 0.4, steadying_s: 0.3, moving_log_odds: 4.2}
      net: {layers: [128, 64, 48], steps: 26000, batch: 512, learning_rate: 0.004, weight_decay: 0.1, noise: 0.15}
    slides:
      run:
        segments: {jump_m: 0.13, min_points: 3, max_width_m: 1.2}
        features: {speed: false, neighbours: 0, windows: []}
        pairs: {stride_m: 0.7, body_m: 0.3}
        history: null
      stumps: {rounds: 200, samples: 40000}
  featurize: {person_within_m: 0.35, nobody_beyond_m: 0.5, near_nobody_share: 0.4, lone_repeats: 2, mirror: true}
  train: {seed: 1, default_fppi: 0.05}
  evaluate: {range_edges_m: [0, 2, 4, 6, 8], pictures: 6}
  benchmark: {scans: 300, rounds: 3}
  gate:
    min_average_precision: 0.7
    min_default_recall: 0.2
    max_default_fppi: 0.1
    min_own_average_precision: 0.7  # these two apply once you have test recordings
    max_own_default_fppi: 0.5
    max_p99_ms: 2

places:  # rooms, corridors, doorways and hallways: docs/places.md
  simulate:
    seed: 1
    splits:
      train:
        recordings: 500
        styles: {bare: 0.25, furnished: 0.4, laser_built: 0.35}
        hallway_share: 0.2
      validation:
        recordings: 30
        styles: {bare: 0.25, furnished: 0.4, laser_built: 0.35}
        hallway_share: 0.2
      test:
        recordings: 40
        styles: {bare: 0.3, furnished: 0.35, laser_built: 0.35}
        hallway_share: 0.25
  method: net  # or slides
  methods:
    net:
      run: {max_range_m: 30, profiles: true}
      net: {layers: [192, 128, 64], steps: 16000, batch: 512, learning_rate: 0.004, weight_decay: 0.1, noise: 0.05}
    slides:
      run: {max_range_m: 30, profiles: false}
      stumps: {rounds: 100, samples: 20000}
  featurize: {simulated_cells: 1200, own_cells: 60000, corridor_weight: 1, doorway_weight: 2.5, flawed_share: 0.2}
  train: {seed: 1}
  evaluate: {cells: 1500, pictures: 4}
  benchmark: {scans: 300, rounds: 3}
  gate:
    min_accuracy: 0.88
    min_mean_class_recall: 0.8
    min_own_accuracy: 0.85  # applies once you have a test map
    max_p99_ms: 5
