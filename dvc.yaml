# ${code} is the package's folder, from params.yaml. Each stage lists the code that shapes its result.
# What git ignores and has `cache: false` stays on this machine, and a clone makes it again.
# With `push: false`, `dvc pull` would fail for want of it.
stages:
  simulate:
    cmd: sh ${code}/pipelines/stage.sh simulate
    deps:
      - ${code}/pipelines/simulate.py
      - ${code}/simulation/chance.py
      - ${code}/simulation/depth
      - ${code}/simulation/settings.py
      - ${code}/simulation/world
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
      - ${code}/training/rules.py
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
      - ${code}/training/rows.py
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
      - ${code}/training/contents.py
      - ${code}/training/label_rules.py
      - ${code}/training/rules.py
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
      - reports/own_labels.json  # it has a digest of the recordings
      - ${code}/pipelines/featurize_own.py
      - ${code}/training/own_samples.py
      - ${code}/training/rows.py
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
      - ${code}/training/model_file.py
      - ${code}/training/net
      - ${code}/training/nodes.py
      - ${code}/training/own_samples.py
      - ${code}/training/retakes.py
      - ${code}/training/screening.py
      - ${code}/training/matching.py
      - ${code}/training/rows.py
      - ${code}/training/samples.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/model.py
      - ${code}/people.py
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
      - reports/own_labels.json
      - ${code}/pipelines/evaluate.py
      - ${code}/training/evaluation.py
      - ${code}/training/matching.py
      - ${code}/training/people_evaluation.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/model.py
      - ${code}/people.py
      - ${code}/pictures/depth.py
      - ${code}/pictures/style.py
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
      - ${code}/training/stopwatch.py
      - ${code}/training/timing.py
      - ${code}/alternatives
      - ${code}/depth
      - ${code}/model.py
      - ${code}/people.py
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

  # The laser and the places. `dvc repro export_2d@laser` runs one task's stages alone.
  simulate_2d:
    foreach: &tasks  # what differs in name, beyond `${key}`
      laser:
        method: ${laser.method}
        reader: recordings/scans.py
        parser: recordings/bags
        schema: ros
        labels: recordings/labels.py
        scenery: simulation/world
        scanner: sensors/laser.py
        judge: training/laser/detections.py
        pictures: pictures/scans.py
        protocol: protocol
        plot: det.csv
      places:
        method: ${places.method}
        reader: recordings/maps.py
        parser: typed_yaml.py
        schema: settings.py
        labels: recordings/painting.py
        scenery: simulation/places/layout.py
        scanner: training/places/scanners.py
        judge: places/survey.py
        pictures: pictures/maps.py
        protocol: places.evaluate.cells
        plot: recalls.csv
    do:
      cmd: sh ${code}/pipelines/stage.sh simulate ${key}
      deps:
        - ${code}/pipelines/simulate.py
        - ${code}/simulation/${key}
        - ${code}/simulation/chance.py
        - ${code}/${item.scenery}
        - ${code}/${item.reader}
        - ${code}/${item.schema}
        - ${code}/${item.labels}
      params:
        - ${key}.simulate
      outs:
        - data/${key}/simulated: {cache: false}

  validate_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh validate ${key}
      deps:
        - data/${key}/simulated
        - ${code}/pipelines/validate.py
        - ${code}/training/audit.py
        - ${code}/training/${key}/audit.py
        - ${code}/training/${key}/label_rules.py
        - ${code}/training/rules.py
        - ${code}/${item.reader}
        - ${code}/${item.parser}
        - ${code}/${item.schema}
        - ${code}/sensors/laser.py
        - ${code}/sensors/kernels/limits.py
        - ${code}/${item.labels}
      params:
        - validate
      outs:
        - reports/${key}/labels.json: {cache: false}

  featurize_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh featurize ${key}
      deps:
        - data/${key}/simulated/train
        - reports/${key}/labels.json
        - ${code}/pipelines/featurize_2d.py
        - ${code}/training/examples.py
        - ${code}/training/rows.py
        - ${code}/training/own_samples.py
        - ${code}/training/${key}/samples.py
        - ${code}/${key}
        - ${code}/${item.scanner}
        - ${code}/${item.reader}
        - ${code}/${item.parser}
        - ${code}/${item.schema}
        - ${code}/${item.labels}
      params:
        - ${key}.method
        - ${key}.methods.${item.method}.run
        - ${key}.featurize
      outs:
        - data/${key}/features: {cache: false}

  # These two are apart, since maps have no ledger.
  validate_own_scans:
    foreach: [laser]
    do:
      cmd: sh ${code}/pipelines/stage.sh validate_own ${item}
      deps:
        - data/recordings
        - ${code}/pipelines/validate_own.py
        - ${code}/training/admission.py
        - ${code}/training/contents.py
        - ${code}/training/splits.py
        - ${code}/training/audit.py
        - ${code}/training/${item}/audit.py
        - ${code}/training/${item}/label_rules.py
        - ${code}/training/rules.py
        - ${code}/recordings/bags
        - ${code}/recordings/labels.py
        - ${code}/recordings/scans.py
        - ${code}/ros
        - ${code}/sensors/laser.py
        - ${code}/sensors/kernels/limits.py
      params:
        - validate
        - own.split_by
        - own.test_share
      outs:
        - data/${item}/splits.csv: {cache: false, persist: true}
        - reports/${item}/own_labels.json: {cache: false}

  validate_own_maps:
    foreach: [places]
    do:
      cmd: sh ${code}/pipelines/stage.sh validate_own ${item}
      deps:
        - data/recordings
        - ${code}/pipelines/validate_own.py
        - ${code}/training/admission.py
        - ${code}/training/contents.py
        - ${code}/training/splits.py
        - ${code}/training/audit.py
        - ${code}/training/${item}/audit.py
        - ${code}/training/${item}/label_rules.py
        - ${code}/training/rules.py
        - ${code}/recordings/maps.py
        - ${code}/recordings/painting.py
      params:
        - validate
      outs:
        - reports/${item}/own_labels.json: {cache: false}

  featurize_own_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh featurize_own ${key}
      deps:
        - reports/${key}/own_labels.json
        - ${code}/pipelines/featurize_own.py
        - ${code}/training/examples.py
        - ${code}/training/rows.py
        - ${code}/training/own_samples.py
        - ${code}/training/${key}/samples.py
        - ${code}/${key}
        - ${code}/${item.scanner}
        - ${code}/${item.reader}
        - ${code}/${item.parser}
        - ${code}/${item.schema}
        - ${code}/${item.labels}
      params:
        - ${key}.method
        - ${key}.methods.${item.method}.run
        - ${key}.featurize
      outs:
        - data/${key}/own_features: {cache: false, persist: true}

  train_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh train ${key}
      deps:
        - data/${key}/features
        - data/${key}/own_features
        - data/${key}/simulated/validation
        - ${code}/pipelines/train_2d.py
        - ${code}/training/dense.py
        - ${code}/training/example_fitting.py
        - ${code}/training/examples.py
        - ${code}/training/rows.py
        - ${code}/training/graph.py
        - ${code}/training/matching.py
        - ${code}/training/model_file.py
        - ${code}/training/nodes.py
        - ${code}/training/own_samples.py
        - ${code}/training/stumps.py
        - ${code}/${item.judge}
        - ${code}/${key}
        - ${code}/model.py
        - ${code}/${item.reader}
        - ${code}/${item.parser}
        - ${code}/${item.schema}
        - ${code}/sensors/laser.py
        - ${code}/sensors/kernels/limits.py
        - ${code}/${item.labels}
      params:
        - ${key}.method
        - ${key}.methods.${item.method}
        - ${key}.featurize
        - ${key}.train
        - own.share
        - own.max_weight
        - ${item.protocol}
      outs:
        - data/${key}/ungated/${key}.onnx
        - reports/${key}/training.json: {cache: false}

  evaluate_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh evaluate ${key}
      deps:
        - data/${key}/ungated/${key}.onnx
        - data/${key}/simulated/test
        - reports/${key}/own_labels.json
        - ${code}/pipelines/evaluate.py
        - ${code}/training/${key}/evaluation.py
        - ${code}/training/people_evaluation.py
        - ${code}/training/matching.py
        - ${code}/training/${key}/samples.py
        - ${code}/${item.judge}
        - ${code}/${item.pictures}
        - ${code}/${key}
        - ${code}/model.py
        - ${code}/${item.reader}
        - ${code}/${item.parser}
        - ${code}/${item.schema}
        - ${code}/sensors/laser.py
        - ${code}/sensors/kernels/limits.py
        - ${code}/${item.labels}
      params:
        - protocol
        - ${key}.evaluate
      outs:
        - reports/${key}/evaluation
        - reports/${key}/accuracy.json: {cache: false}
        - reports/${key}/${item.plot}: {cache: false}

  benchmark_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh benchmark ${key}
      deps:
        - data/${key}/ungated/${key}.onnx
        - data/${key}/simulated/test
        - ${code}/pipelines/benchmark.py
        - ${code}/training/stopwatch.py
        - ${code}/training/${key}/timing.py
        - ${code}/sensors/laser.py
        - ${code}/sensors/kernels/limits.py
        - ${code}/${key}
        - ${code}/model.py
        - ${code}/${item.reader}
        - ${code}/${item.parser}
        - ${code}/${item.schema}
      params:
        - ${key}.benchmark
      outs:
        - reports/${key}/timing.json: {cache: false}
        - reports/${key}/steps.json: {cache: false}

  gate_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh gate ${key}
      deps:
        - data/${key}/ungated/${key}.onnx
        - reports/${key}/accuracy.json
        - reports/${key}/${item.plot}
        - reports/${key}/evaluation
        - reports/${key}/timing.json
        - reports/${key}/steps.json
        - ${code}/pipelines/gate.py
        - ${code}/training/gates.py
        - ${code}/training/report.py
        - ${code}/training/templates
      params:
        - ${key}.gate
        - protocol.fppi
      outs:
        - reports/${key}/verdicts.json
        - reports/${key}/report.html

  export_2d:
    foreach: *tasks
    do:
      cmd: sh ${code}/pipelines/stage.sh export ${key}
      deps:
        - data/${key}/ungated/${key}.onnx
        - reports/${key}/verdicts.json
        - ${code}/pipelines/export.py
        - ${code}/training/gates.py
      outs:
        - models/${key}.onnx: {persist: true}

metrics:
  - reports/accuracy.json
  - reports/timing.json
  - reports/coverage.json
  - reports/training.json
  - reports/laser/accuracy.json
  - reports/laser/timing.json
  - reports/laser/training.json
  - reports/places/accuracy.json
  - reports/places/timing.json
  - reports/places/training.json

plots:
  - DET curve:
      x: fppi
      y: {reports/det.csv: miss_rate}
      x_label: false positives per image
      y_label: miss rate
  - Laser DET curve:
      x: fppi
      y: {reports/laser/det.csv: miss_rate}
      x_label: false positives per scan
      y_label: miss rate
  - Recall of each place:
      template: bar_horizontal
      x: recall
      y: {reports/places/recalls.csv: place}

artifacts:
  depth:
    path: models/depth.onnx
    type: model
  laser:
    path: models/laser.onnx
    type: model
  places:
    path: models/places.onnx
    type: model
