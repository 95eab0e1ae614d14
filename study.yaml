# The paper's study: `make study`. A change is a key of params.yaml. docs/study.md explains them.

measuring:  # changes for every experiment
  evaluate.pictures: 0
  benchmark.frames: 15

training:  # changes for every experiment that trains
  detector: paper
  featurize.recording_share: 0.15
  detectors.paper.classifier: adaboost
  detectors.paper.classes: two
  detectors.paper.svm.c: [4]
  detectors.paper.svm.gamma: [1]
  detectors.paper.svm.search_samples: 200  # one choice needs no search
  detectors.paper.svm.max_people: 3000
  detectors.paper.svm.random_negatives: 3000
  detectors.paper.svm.hard_negatives: 1500

# Neighbours with the same descriptor share their features.
experiments:
  fpfh1-adaboost:
    title: FPFH, 1 layer, AdaBoost
    changes: {detectors.paper.depth.descriptor.layers: 1}
  fpfh3-adaboost:
    title: FPFH, 3 layers, AdaBoost
    changes: {detectors.paper.depth.descriptor.layers: 3}
  fpfh7-adaboost:
    title: FPFH, 7 layers, AdaBoost
    changes: {detectors.paper.depth.descriptor.layers: 7}
  fpfh5-adaboost:
    title: FPFH, 5 layers, AdaBoost
  fpfh5-svm:
    title: FPFH, 5 layers, two-class SVM
    changes: {detectors.paper.classifier: svm}
  fpfh5-postures:
    title: FPFH, 5 layers, posture SVM
    changes: {detectors.paper.classifier: svm, detectors.paper.classes: postures}
  shot5-adaboost:
    title: SHOT, 5 layers, AdaBoost
    changes: {detectors.paper.depth.descriptor.kind: shot}
  vfh5-adaboost:
    title: VFH, 5 layers, AdaBoost
    changes: {detectors.paper.depth.descriptor.kind: vfh}
  iron5-adaboost:
    title: IRON, 5 layers, AdaBoost
    changes: {detectors.paper.depth.descriptor.kind: iron}
  template:
    title: Upper-body template
    changes: {detectors.paper.depth.descriptor.kind: template, detectors.paper.classifier: template}
  paper:
    title: The paper's configuration, on all training data
    changes:
      featurize.recording_share: 1
      detectors.paper.classifier: svm
      detectors.paper.classes: postures
      detectors.paper.svm.c: [2, 8]
      detectors.paper.svm.gamma: [0.5, 1]
      detectors.paper.svm.search_samples: 5000
      detectors.paper.svm.max_people: 12000
      detectors.paper.svm.random_negatives: 10000
      detectors.paper.svm.hard_negatives: 4000
  default:
    title: The default, on all training data
    trains: false

laser:  # the slides' study
  recordings: 30
  scans: 20
  hand_tuned: {jump_m: 0.3, width_m: [0.05, 0.5], min_points: 4, max_deviation_m: 0.5, min_motion_m: 0.02}
