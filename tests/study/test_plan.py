import pytest
from support import PARAMETERS, ROOT

from passerby.errors import PasserbyError
from passerby.settings import read_yaml
from passerby.study.plan import Plan

PAPER, CASCADE = "detectors.paper", "detectors.cascade"


def test_the_shipped_experiments_are_valid_and_all_differ():
    plan = read_yaml(ROOT / "study.yaml", Plan)
    chosen = {name: plan.parameters(name, PARAMETERS).chosen for name in plan.experiments}
    assert len({detector.model_dump_json() for detector in chosen.values()}) == len(chosen)
    assert chosen["default"] == PARAMETERS.chosen
    assert chosen["fpfh5-postures"].depth == PARAMETERS.detectors["paper"].depth


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({f"{PAPER}.layers": 3}, "has no detectors.paper.layers"),
        ({"detector.kind.name": 3}, "has no detector.kind.name"),
        ({f"{PAPER}.classifier": "forest"}, "'svm', 'adaboost' or 'template'"),
        ({f"{PAPER}.classifier": "template"}, "both classifier and descriptor.kind"),
        ({f"{PAPER}.depth.descriptor.kind": "template"}, "both classifier and descriptor.kind"),
        ({f"{CASCADE}.classifier": "adaboost"}, "add `adaboost:`"),
        ({f"{CASCADE}.depth.descriptor.kind": "iron"}, "add `iron:`"),
        ({"featurize.recording_share": 0}, "greater than 0"),
    ],
)
def test_a_senseless_experiment_is_refused_by_name(changes, message):
    plan = Plan(measuring={}, training={}, experiments={"odd": {"title": "", "changes": changes}})
    with pytest.raises(PasserbyError, match=f"experiment odd: .*{message}"):
        plan.parameters("odd", PARAMETERS)
