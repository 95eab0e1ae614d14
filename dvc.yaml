# ${code} is the package's folder, from params.yaml. Each stage lists the code that shapes its result.
# What git ignores and has `cache: false` stays on this machine, and a clone makes it again.
# With `push: false`, `dvc pull` would fail for want of it.
stages:
  simulate:
    cmd: sh ${code}/pipelines/stage.sh simulate
    deps:
      - ${code}/pipelines/simulate.py
      - ${code}/simulation
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
    params: [simulate]
    outs:
      - data/simulated: {cache: false}

  validate:
    cmd: sh ${code}/pipelines/stage.sh validate
    deps:
      - data/simulated
      - ${code}/pipelines/validate.py
      - ${code}/training/audit.py
      - ${code}/training/label_rules.py
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params: [validate]
    outs:
      - reports/labels.json: {cache: false}

  featurize:
    cmd: sh ${code}/pipelines/stage.sh featurize
    deps:
      - data/simulated/train
      - data/simulated/validation
      - reports/labels.json
      - ${code}/pipelines/featurize.py
      - ${code}/training/samples.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params:
      - detector
      - detectors.${detector}.depth.candidates
      - detectors.${detector}.depth.screen
      - detectors.${detector}.depth.descriptor
      - featurize
    outs:
      - data/features: {cache: false}
      - reports/coverage.json: {cache: false}

  validate_own:
    cmd: sh ${code}/pipelines/stage.sh validate_own
    deps:
      - data/recordings
      - ${code}/pipelines/validate_own.py
      - ${code}/training/admission.py
      - ${code}/training/audit.py
      - ${code}/training/label_rules.py
      - ${code}/training/splits.py
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params: [validate, own.split_by, own.test_share]
    outs:
      - data/splits.csv: {cache: false, persist: true}  # so that no recording is ever moved
      - reports/own_labels.json: {cache: false}

  featurize_own:
    cmd: sh ${code}/pipelines/stage.sh featurize_own
    deps:
      - data/recordings
      - reports/own_labels.json
      - ${code}/pipelines/featurize_own.py
      - ${code}/training/own_samples.py
      - ${code}/training/samples.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params:
      - detector
      - detectors.${detector}.depth.candidates
      - detectors.${detector}.depth.screen
      - detectors.${detector}.depth.descriptor
      - featurize
    outs:
      - data/own_features: {cache: false, persist: true}  # only what is new is featurized

  train:
    cmd: sh ${code}/pipelines/stage.sh train
    deps:
      - data/features
      - data/own_features  # it changes whenever a training recording does
      - data/simulated/validation
      - ${code}/pipelines/train.py
      - ${code}/study/learners.py
      - ${code}/study/template.py
      - ${code}/study/votes.py
      - ${code}/training/classifier.py
      - ${code}/training/fitting.py
      - ${code}/training/graph.py
      - ${code}/training/margins.py
      - ${code}/training/net
      - ${code}/training/own_samples.py
      - ${code}/training/retakes.py
      - ${code}/training/screening.py
      - ${code}/training/matching.py
      - ${code}/training/samples.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/model.py
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params:
      - detector
      - detectors.${detector}
      - featurize
      - own.share
      - own.max_weight
      - own.retake_shift_m
      - train
      - protocol
    outs:
      - data/ungated/depth.onnx
      - reports/training.json: {cache: false}

  evaluate:
    cmd: sh ${code}/pipelines/stage.sh evaluate
    deps:
      - data/ungated/depth.onnx
      - data/simulated/test
      - data/recordings
      - reports/own_labels.json
      - ${code}/pipelines/evaluate.py
      - ${code}/training/evaluation.py
      - ${code}/training/matching.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/model.py
      - ${code}/pictures.py
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params: [protocol, evaluate]
    outs:
      - reports/evaluation
      - reports/accuracy.json: {cache: false}
      - reports/det.csv: {cache: false}

  # Timings stay out of git, so that a new clone is never gated on another machine's.
  benchmark:
    cmd: sh ${code}/pipelines/stage.sh benchmark
    deps:
      - data/ungated/depth.onnx
      - data/simulated/test
      - ${code}/pipelines/benchmark.py
      - ${code}/training/timing.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/model.py
      - ${code}/recordings/folder.py
      - ${code}/recordings/image.py
      - ${code}/recordings/labels.py
      - ${code}/sensors/camera.py
      - ${code}/sensors/camera_file.py
    params: ["detectors.${detector}.depth", benchmark]
    outs:
      - reports/timing.json: {cache: false}
      - reports/steps.json: {cache: false}

  gate:
    cmd: sh ${code}/pipelines/stage.sh gate
    deps:
      - data/ungated/depth.onnx
      - reports/accuracy.json
      - reports/det.csv
      - reports/evaluation
      - reports/timing.json
      - reports/steps.json
      - ${code}/pipelines/gate.py
      - ${code}/training/gates.py
      - ${code}/training/report.py
      - ${code}/training/templates
    params: [gate, protocol.fppi]
    outs:
      - reports/verdicts.json
      - reports/report.html

  export:
    cmd: sh ${code}/pipelines/stage.sh export
    deps:
      - data/ungated/depth.onnx
      - reports/verdicts.json
      - ${code}/pipelines/export.py
      - ${code}/training/gates.py
    outs:
      - models/depth.onnx: {persist: true}  # or DVC would delete the last good model first

metrics:
  - reports/accuracy.json
  - reports/timing.json
  - reports/coverage.json
  - reports/training.json

plots:
  - DET curve:
      x: fppi
      y: {reports/det.csv: miss_rate}
      x_label: false positives per image
      y_label: miss rate

artifacts:
  depth:
    path: models/depth.onnx
    type: model
