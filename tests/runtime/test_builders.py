import copy
import pickle
import pydoc
import typing

import pytest
import tensorflow as tf
import tfops
from support import BUILD, plain, read, run_python
from tensorflow.python.framework import op_callbacks
from tfops import Context, Input, Scope, eager, ops, wrap


@pytest.mark.parametrize("namespace", [ops, eager])
def test_builders_are_immutable_values(namespace):
    blank = namespace.BatchDatasetV2()
    changed = blank.parallel_copy(True).output_shapes([[None, 3]])
    assert blank == namespace.BatchDatasetV2.new() != changed
    assert changed == blank.output_shapes([tf.TensorShape([None, 3])]).parallel_copy(True)
    copies = {changed.clone(), copy.deepcopy(changed), pickle.loads(pickle.dumps(changed))}
    assert copies == {changed}
    assert blank != namespace.BatchDataset()
    with pytest.raises(AttributeError):
        blank.parallel_copy = True


def test_builders_with_functions_compare_by_the_function():
    def f(x):
        return x

    assert ops.MapDataset().f(f) == ops.MapDataset().f(f) != ops.MapDataset().f(lambda x: x)
    assert ops.MapDataset() != eager.MapDataset()


def test_repr_reads_as_the_code_that_made_it():
    builder = eager.RangeDataset().output_types([tf.int32]).target_device_name("/cpu:0")
    assert repr(builder) == (
        "eager.RangeDataset().output_types([tf.int32]).target_device_name('/device:CPU:0')"
    )


def test_inst_is_a_typed_view_of_any_operation():
    with tf.Graph().as_default():
        op = tf.data.experimental.to_variant(tf.data.Dataset.range(9).batch(4, name="b")).op
    inst = wrap(op)
    assert inst == ops.BatchDatasetV2Inst(op) == inst.clone()
    assert repr(inst) == "<BatchDatasetV2Inst 'BatchDatasetV2'>"
    assert inst.handle() is op.outputs[0]
    assert inst.batch_size() == Input(op, 1)
    assert inst.attrs.output_shapes[0].as_list() == [None]
    assert inst.attrs.metadata == "\n\x01b"
    assert read(ops.unbatch_dataset(inst)) == list(range(9))
    with pytest.raises(TypeError, match=r"TakeDataset: .*BatchDatasetV2"):
        ops.TakeDatasetInst(op)
    with pytest.raises(ValueError, match=r"no bindings for Const.*--include"):
        wrap(inst.batch_size().tensor.op)


def test_inputs_come_in_every_form():
    scope = Scope()
    numbers = ops.range_dataset(0, 9, 1, scope=scope)
    first = ops.take_dataset(numbers, tf.constant(2, tf.int64))
    with scope.graph.as_default():
        count = tf.Variable(2, dtype=tf.int64)
    for source in (
        numbers,
        numbers.op,
        numbers.handle(),
        first.input_dataset(),
        tf.data.Dataset.range(9),
    ):
        assert read(ops.TakeDataset().build(count=count, input_dataset=source)) == [0, 1]


def test_call_returns_a_tensor_a_list_a_named_tuple_or_none():
    handle, deleter = result = eager.anonymous_iterator_v2(
        output_types=[tf.int64], output_shapes=[[]]
    )
    assert (result.handle, result.deleter) == (handle, deleter)
    assert eager.make_iterator(eager.range_dataset(5, 9, 1), handle) is None
    components = eager.IteratorGetNext().call(Context(), handle)
    assert type(components) is list
    assert plain(components) == [5]


def test_an_op_callback_is_told_what_it_is_told_of_raw_ops():
    sent = []

    def record(op_type, inputs, attrs, *_, **__):
        sent.append((op_type, sorted(attrs[::2])))

    op_callbacks.add_op_callback(record)
    try:
        eager.range_dataset(0, 1, 1)
        tf.raw_ops.RangeDataset(
            start=0, stop=1, step=1, output_types=[tf.int64], output_shapes=[[]]
        )
    finally:
        op_callbacks.remove_op_callback(record)
    assert len(sent) == 2 and sent[0] == sent[1]


def test_lazy_loading_hides_nothing():
    assert {"MapDataset", "MapDatasetInst", "map_dataset"} <= set(dir(ops)) == set(ops.__all__)
    assert {"CSVDataset", "csv_dataset", "tf_record_dataset_v2"} <= set(dir(eager))
    assert "Runs `ZipDataset` eagerly" in pydoc.render_doc(eager, renderer=pydoc.plaintext)
    with pytest.raises(AttributeError, match="did you mean MapDataset"):
        _ = ops.MapDatset


def test_ops_load_on_first_use():
    code = """
        import sys, tfops
        loaded = lambda: [name for name in sys.modules if name.startswith("tfops._ops.")]
        print(loaded(), tfops.eager.TakeDataset and loaded())
    """
    assert run_python(code, BUILD) == "[] ['tfops._ops.take_dataset']\n"


def test_annotations_can_be_evaluated():
    functions = [getattr(eager, name) for name in dir(eager) if name.islower()]
    assert all("return" in typing.get_type_hints(function) for function in functions)
    assert typing.get_type_hints(eager.take_dataset)["return"] is tf.Tensor
    assert typing.get_args(tfops.DatasetLike | None) == (typing.Any, type(None))


def test_wrap_takes_what_an_operation_makes_and_the_class_to_expect():
    numbers = ops.range_dataset(0, 3, 1, scope=Scope())
    first = ops.take_dataset(numbers, 1)
    for source in (numbers.op, numbers.handle(), first.input_dataset()):
        assert wrap(source) == wrap(source, ops.RangeDatasetInst) == numbers
    with pytest.raises(TypeError, match="RangeDataset: expected an operation of that type"):
        wrap(first.op, ops.RangeDatasetInst)
    with pytest.raises(TypeError, match="an op's Inst class"):
        wrap(first.op, ops.TakeDataset)
    with pytest.raises(TypeError, match="a graph's tensor"):
        wrap(tf.constant(1))


@pytest.mark.parametrize(
    ("name", "attr", "inputs"),
    [
        ("ParallelBatchDataset", "deterministic", [1, 1, False]),
        ("SnapshotDataset", "mode", ["snapshots"]),
        ("SnapshotDataset", "compression", ["snapshots"]),
    ],
)
def test_a_string_is_limited_to_what_its_kernel_takes(name, attr, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # A snapshot writes its graph as soon as it is made.
    builder, numbers = getattr(eager, name)(), eager.range_dataset(0, 3, 1)
    (allowed,) = [each.allowed for each in builder._op.attrs if each.name == attr]
    for value in allowed:
        assert getattr(builder, attr)(value).call(Context(), numbers, *inputs).dtype == tf.variant
    with pytest.raises(ValueError, match=attr):
        getattr(builder, attr)("False")
    arguments = dict(zip([a.name for a in builder._op.inputs], [numbers, *inputs], strict=True))
    with pytest.raises(tf.errors.InvalidArgumentError):
        getattr(tf.raw_ops, name)(
            **arguments, output_types=[tf.int64], output_shapes=[None], **{attr: "False"}
        )
