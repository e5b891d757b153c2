"""A package generated from OpDefs that the running TensorFlow does not quite have."""

import json
from pathlib import Path

import pytest
import tensorflow as tf
from specs import arg, attr, default, op, out, project
from support import import_generated, plain

VARIANT = "type: DT_VARIANT"
ELEMENT = attr("output_types", "list(type)"), attr("output_shapes", "list(shape)")


@pytest.fixture
def other(cli):
    """As from another release: `metadata` is missing, and `future` is not known here."""
    future = attr("future", "bool", default("b: true"))
    project(
        op("RangeDataset", *map(arg, ["start", "stop", "step"]), out("handle"), *ELEMENT, future),
        op("FutureDataset", out("handle")),
        op("TakeDataset", arg("count"), arg("input_dataset", VARIANT), out("handle"), *ELEMENT),
        op("SkipDataset", arg("input_dataset", VARIANT), arg("count"), out("handle")),
    )
    package = import_generated(cli)
    manifest = Path(package.__name__, "opgen-manifest.json")
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"tensorflow": "2.99.0"}))
    return package


def test_what_is_still_compatible_works(other):
    assert plain(other.to_dataset(other.eager.range_dataset(0, 3, 1))) == [0, 1, 2]
    assert other.ops.range_dataset(0, 3, 1, scope=other.Scope()).attrs.future is True


@pytest.mark.parametrize(
    ("use", "problem"),
    [
        (lambda p: p.eager.future_dataset(), "does not have this op"),
        (lambda p: p.ops.FutureDataset().build(p.Scope()), "does not have this op"),
        (lambda p: p.eager.range_dataset(0, 1, 1, future=False), "has no such attr as 'future'"),
        (lambda p: p.eager.take_dataset(1, tf.data.Dataset.range(1)), "gives it other inputs"),
        (lambda p: p.eager.skip_dataset(tf.data.Dataset.range(1), 1), "requires the attr"),
    ],
)
def test_the_rest_fails_on_use_with_both_versions(other, use, problem):
    with pytest.raises(ValueError, match=rf"{tf.__version__} {problem}.*2\.99\.0.*regenerate"):
        use(other)


@pytest.mark.parametrize("release", ["2.16", "2.22"])
def test_a_package_from_another_release_runs(cli, release):
    package = import_generated(cli, "--release", release, "--include=MapDataset")
    handle = package.eager.map_dataset(tf.data.Dataset.range(3), f=lambda x: x * 2)
    assert plain(package.to_dataset(handle)) == [0, 2, 4]
