import pytest
import tensorflow as tf
from support import plain, read
from tfops import Scope, eager, ops, to_dataset


def node(scope=None):
    return ops.OptionalNone().build(scope)


def test_names_are_unique_and_scopes_do_not_change():
    root = Scope()
    sub = root.new_sub_scope("a")
    scopes = [sub, sub, sub.new_sub_scope("b"), sub.with_op_name("x"), sub.with_op_name("x"), root]
    assert [node(scope).name for scope in scopes] == [
        *("a/OptionalNone", "a/OptionalNone_1", "a/b/OptionalNone", "a/x", "a/x_1", "OptionalNone")
    ]


def test_constants_are_named_and_placed_with_their_op():
    scope = Scope().with_device("/cpu:1").with_op_name("r")
    with scope.graph.name_scope("outer"):
        constant = ops.range_dataset(0, 1, 1, scope=scope).stop().tensor.op
    assert (constant.name, constant.device) == ("outer/r/stop", "/device:CPU:1")


def test_devices_labels_and_clusters():
    scope = Scope().with_device("/job:w").with_device("/cpu:0")
    op = node(scope.with_kernel_label("fast").with_xla_cluster("c1"))
    assert op.device == "/job:w/device:CPU:0"
    assert (op.get_attr("_kernel"), op.get_attr("_XlaCluster")) == (b"fast", b"c1")
    assert node(scope.with_device("")).device == ""


def test_control_dependencies_add_up_and_clear():
    scope = Scope()
    first, second, third = node(scope), node(scope), ops.optional_none(scope=scope)
    both = scope.with_control_dependencies([first]).with_control_dependencies([second])
    assert set(node(both).control_inputs) == {first, second}
    builder = ops.OptionalNone().add_control_input(third)
    assert set(builder.build(both).control_inputs) == {first, second, third.op}
    assert node(both.with_no_control_dependencies()).control_inputs == []


def test_tensorflows_own_blocks_still_apply():
    graph = tf.Graph()
    first = node(Scope(graph))
    with (
        graph.as_default(),
        tf.name_scope("n"),
        tf.device("/job:w"),
        tf.control_dependencies([first]),
    ):
        op = node(Scope(graph).new_sub_scope("s").with_device("/cpu:0"))
    assert (op.name, op.device) == ("n/s/OptionalNone", "/job:w/device:CPU:0")
    assert op.control_inputs == [first]


def test_blocks_that_change_new_ops_apply():
    scope = Scope()
    graph, anchor = scope.graph, node(scope.with_device("/cpu:1"))
    with graph.colocate_with(anchor):
        assert node(scope).colocation_groups() == [b"loc:@OptionalNone"]
    with graph.gradient_override_map({"OptionalNone": "Identity"}):
        assert node(scope).get_attr("_gradient_op_type") == b"Identity"
    with graph.container("box"):
        assert ops.stats_aggregator_handle(scope=scope).attrs.container == "box"


def test_without_a_scope_the_graph_being_built_comes_before_the_inputs():
    outside = eager.range_dataset(0, 5, 1)

    @tf.function
    def first(count):
        return to_dataset(ops.take_dataset(outside, count))

    assert plain(first(tf.constant(2, tf.int64))) == [0, 1]
    assert read(ops.take_dataset(ops.range_dataset(0, 5, 1, scope=Scope()), 1)) == [0]
    with pytest.raises(ValueError, match="RangeDataset: there is no graph"):
        ops.range_dataset(0, 5, 1)


def test_a_finalized_graph_takes_no_more_ops():
    scope = Scope()
    scope.graph.finalize()
    with pytest.raises(RuntimeError, match="finalized"):
        node(scope)


@pytest.mark.parametrize(
    ("mistake", "error", "message"),
    [
        (lambda: Scope("graph"), TypeError, "expected a tf.Graph"),
        (lambda: Scope().new_sub_scope("a b"), ValueError, "new_sub_scope.*'a b'"),
        (lambda: Scope().with_device("cpu0"), ValueError, "with_device.*'cpu0'"),
        (lambda: Scope().with_control_dependencies([node(Scope())]), ValueError, "another graph"),
        (lambda: Scope().with_control_dependencies(node(Scope())), TypeError, "a list"),
        (lambda: ops.OptionalNone().add_control_input(3), TypeError, "OptionalNone.*int 3"),
        (
            lambda: ops.OptionalNone().add_control_input(node(Scope())).build(Scope()),
            ValueError,
            "another graph",
        ),
        (lambda: node(tf.Graph()), TypeError, "OptionalNone.*expected a Scope"),
        (
            lambda: ops.take_dataset(ops.range_dataset(0, 1, 1, scope=Scope()), 1, scope=Scope()),
            ValueError,
            "TakeDataset: input 'input_dataset'.*another graph",
        ),
        (
            lambda: ops.range_dataset(0, tf.Variable(1, dtype=tf.int64), 1, scope=Scope()),
            ValueError,
            "input 'stop'.*made eagerly",
        ),
        (
            lambda: eager.take_dataset(ops.range_dataset(0, 1, 1, scope=Scope()), 1),
            TypeError,
            "expected an eager value",
        ),
        (lambda: eager.RangeDataset().call(0, 1, 1, 1), TypeError, "expected a Context"),
        (
            lambda: ops.MapDataset().f(abs).build(tf.data.Dataset.range(1), Scope()),
            ValueError,
            "scope",
        ),
    ],
)
def test_mistakes(mistake, error, message):
    with pytest.raises(error, match=message):
        mistake()
