"""The bundled model on maps of real buildings, which it was never trained on."""

import numpy as np

from passerby.places.survey import label_map
from passerby.recordings.painting import open_painted

MERGED = np.array([0, 1, 2, 3, 2])  # few buildings' labels tell a hallway from a corridor


def test_new_buildings(real_data, labeller):
    accuracies, recalls = [], []
    for path in sorted(real_data.glob("places/*/places.png")):
        painted = open_painted(path.parent)
        truth, found = MERGED[painted.places], MERGED[label_map(painted.grid, labeller)]
        accuracies.append(np.mean((found == truth)[truth > 0]))
        recalls.append(np.mean([np.mean(found[truth == place] == place) for place in (1, 2, 3)]))
    assert np.mean(accuracies) >= 0.88
    assert np.mean(recalls) >= 0.78
