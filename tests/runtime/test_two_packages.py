"""The objects of one package serve in another."""

import pytest
import tensorflow as tf
import tfops
from support import plain, read


def test_scopes_inputs_and_insts_cross(allops):
    with tf.Graph().as_default():
        scope = tfops.Scope().new_sub_scope("shared")
        numbers = tfops.ops.range_dataset(0, 5, 1, scope=scope)
        first = allops.ops.take_dataset(numbers, 3, scope=scope)
        rest = tfops.ops.skip_dataset(first, first.count(), scope=allops.Scope(scope.graph))
        assert (first.op.name, read(first.handle())) == ("shared/TakeDataset", [0, 1, 2])
        assert read(rest.handle()) == []
        assert rest.count().tensor is first.count().tensor


def test_contexts_cross(allops):
    context = tfops.Context(device="/CPU:1")
    total = allops.eager.AddV2().call(context, 1, 2)
    assert (plain(total), total.device[-5:]) == (3, "CPU:1")
    numbers = allops.eager.RangeDataset().call(tfops.Context(), 0, 2, 1)
    assert read(tfops.eager.TakeDataset().call(allops.Context(), numbers, 1)) == [0]


def test_one_kind_does_not_pass_for_another(allops):
    with pytest.raises(TypeError, match="expected a Scope"):
        allops.ops.AddV2().build(1, 2, tfops.Context())
    assert not isinstance(tfops.Scope(), allops.Context)
