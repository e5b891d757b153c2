"""AutoGraph converts the user's code, and none of the package's."""

import inspect

import pytest
import tensorflow as tf
import tfops
from support import BUILD, read, run_python, write
from tfops import eager, ops

# AutoGraph's log of its own work, from a process that has converted nothing yet.
PROGRAM = """
    import contextlib, io, re
    import tensorflow as tf
    from {package} import Context, Scope, eager, element_spec, ops, output_attrs, to_dataset, wrap

    def halved(x):
        if x % 2 == 1:
            x = -x
        return x // 2

    def expand(n):
        return eager.map_dataset(eager.range_dataset(0, n, 1), f=halved)

    @tf.function
    def total():
        scope = Scope(tf.compat.v1.get_default_graph()).new_sub_scope("a").with_op_name("b")
        numbers = ops.RangeDataset.new().metadata("").clone().build_instance(3, 5, 1, scope)
        same = wrap(numbers.op).clone().handle()
        rows = eager.FlatMapDataset().f(expand).call(Context(), ops.take_dataset(same, 2))
        element_spec(rows), output_attrs(rows), numbers.start().tensor, numbers.attrs
        return to_dataset(rows).batch(9).get_single_element()

    log = io.StringIO()
    tf.autograph.set_verbosity(2, alsologtostdout=True)
    with contextlib.redirect_stdout(log):
        result = total().numpy().tolist()
    assert "could not transform" not in log.getvalue()
    print(result, sorted(set(re.findall(r"(?m)^Transformed <function (\\S+)", log.getvalue()))))
"""
EXPECTED = "[0, -1, 1, 0, -1, 1, -2] ['expand', 'halved', 'total']\n"


def converted(package, folder, *paths):
    write(folder / "program.py", PROGRAM.format(package=package))
    return run_python("import program", folder, *paths)


def test_only_the_users_functions_are_converted(tmp_path):
    assert converted("tfops", tmp_path, BUILD) == EXPECTED


def test_so_it_is_under_another_name_and_at_any_depth(cli, tmp_path):
    cli("generate", "--out", "app/vendor/bindings", "--include=[RTMF]*[ep]Dataset")
    assert converted("app.vendor.bindings", tmp_path) == EXPECTED


def test_every_public_function_and_method_is_left_alone():
    things = [getattr(module, name) for module in (tfops, ops, eager) for name in module.__all__]
    things = [thing for thing in things if thing is not tf.Tensor]
    functions = [thing for thing in things if inspect.isfunction(thing)]
    for kind in filter(inspect.isclass, things):
        members = inspect.getmembers(kind, lambda m: inspect.isfunction(m) or inspect.ismethod(m))
        functions += [member for name, member in members if not name.startswith("_")]
    assert len(functions) > 3000
    assert [f for f in functions if not hasattr(f, "autograph_info__")] == []


def test_a_method_that_a_user_adds_is_converted():
    class Signed(eager.RangeDataset):
        def up_to(self, stop):
            if stop < 0:
                stop = -stop
            return self.call(tfops.Context(), 0, stop, 1)

    count = tf.function(lambda stop: eager.dataset_cardinality(Signed().up_to(stop)))
    assert int(count(tf.constant(-3, tf.int64))) == 3


def test_a_callable_is_not_converted_where_the_user_has_turned_autograph_off():
    def signed(x):
        return x if x > 0 else -x

    def build():
        return tfops.to_dataset(eager.map_dataset(eager.range_dataset(-1, 1, 1), f=signed))

    assert read(tf.function(build)()) == [1, 0]
    with pytest.raises(TypeError, match="as a Python `bool`"):
        tf.function(build, autograph=False)()
