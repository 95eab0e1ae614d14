import jax
import numpy as np
import pytest
from support import PARAMETERS, changed

from passerby.depth.kernels.patches import CENTRE, STEP_M
from passerby.depth.screen import ACROSS, LOG_ODDS
from passerby.model import open_session
from passerby.training.net.augmentation import augment
from passerby.training.net.graph import net_graph
from passerby.training.net.layers import forward
from passerby.training.net.learning import fit_net
from passerby.training.samples import Samples

SETTINGS = changed(PARAMETERS.train.net, steps=200, batch=32)
CELL_M = 0.05


def posts(seed, count=400):
    """Tall posts are people, and short ones are not."""
    random = np.random.default_rng(seed)
    tall, column = random.random(count) < 0.5, random.integers(6, 14, count)
    patches = np.full((count, 44, 24), 255, np.uint8)
    for patch, is_tall, first in zip(patches, tall, column, strict=True):
        patch[10 if is_tall else 30 :, first : first + 5] = CENTRE
    nearest = np.column_stack([99 * ~tall, (9.5 - column) * CELL_M, 1.7 * tall, tall])
    return Samples(np.empty((count, 0)), tall.astype(np.int8), patches, nearest.astype(np.float32))


@pytest.fixture(scope="module")
def net():
    samples = posts(0)
    return fit_net(samples, np.ones(len(samples)), CELL_M, SETTINGS, np.random.default_rng(0))


def glance(net, patches):
    session = open_session(net_graph(net, (44, 24)).SerializeToString())
    return session.run(None, {"patches": patches})[0]


def test_the_net_learns_what_and_where(net):
    test = posts(1)
    glances, tall = glance(net, test.patches), test.classes == 1
    assert np.array_equal(glances[:, LOG_ODDS] > 0, tall)
    assert np.abs(glances[tall, ACROSS] - test.nearest[tall, 1]).mean() < 0.05


def test_onnxruntime_agrees_with_jax(net):
    patches = np.random.default_rng(0).integers(0, 256, (9, 44, 24), np.uint8)
    expected, _ = forward(net.weights, net.strides, patches, net.moments)
    assert np.allclose(glance(net, patches), expected, atol=1e-3, rtol=1e-4)


def test_augmentation_moves_the_target_with_the_patch():
    samples = posts(2)
    samples = samples[samples.classes == 1]
    by = changed(SETTINGS.augmentation, hole_share=0)
    codes, nearest = augment(jax.random.key(0), samples.patches, samples.nearest, CELL_M, by)
    post = np.asarray(codes[:, 22] < 200)
    left = post @ (11.5 - np.arange(24)) / post.sum(axis=1) * CELL_M
    behind = (codes[:, 22].min(axis=1) - CENTRE) * STEP_M
    top = (np.asarray(codes) < 200).any(axis=2).sum(axis=1) * CELL_M
    assert np.std(left - samples.nearest[:, 1]) > 0.1
    assert np.allclose(np.column_stack([behind, left, top]), nearest[:, :3], atol=0.035)
