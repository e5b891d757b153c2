"""What is a fault in an OpDef, against TensorFlow's own `ValidateOpDef`."""

import ctypes

import pytest
import tensorflow  # noqa: F401 - it loads what the library links to.
from hypothesis import given, settings
from hypothesis import strategies as st
from specs import attr, default, one_of, op
from support import ROOT, compile_library, write

from opgen.sources.schema import OpDef
from opgen.sources.validate import find_faults

ITEMS = {
    "s": st.sampled_from([b"a", b"b"]),
    "i": st.integers(-1, 2),
    "type": st.sampled_from([1, 3, 3, 1, 0, 101]),
    "shape": st.just({}),
    "func": st.just({"name": "f"}),
}
FIELDS = {"string": "s", "int": "i", "type": "type", "shape": "shape", "func": "func"}


def sometimes(draw, rare, usual):
    return draw(rare) if draw(st.integers(0, 9)) == 9 else usual


@st.composite
def attrs(draw):
    kind, is_list = draw(st.sampled_from(list(FIELDS))), draw(st.booleans())
    field = sometimes(draw, st.sampled_from(list(ITEMS)), FIELDS[kind])
    lists = st.builds(lambda items: {"list": {field: items}}, st.lists(ITEMS[field], max_size=2))
    made = {
        "name": sometimes(draw, st.sampled_from(["x", "float", "half", "int32_ref", "int"]), "a"),
        "type": f"list({kind})" if is_list else kind,
    }
    if draw(st.booleans()):
        made["default_value"] = draw(lists) if is_list else {field: draw(ITEMS[field])}
    if draw(st.integers(0, 2)) == 2:
        made |= {"has_minimum": sometimes(draw, st.just(False), True), "minimum": draw(ITEMS["i"])}
    if kind in ("string", "type", "int") and draw(st.booleans()):
        made["allowed_values"] = draw(lists)
    return made


ARGS = st.fixed_dictionaries(
    {"name": st.just("x")},
    optional={"type": ITEMS["type"]}
    | dict.fromkeys(["type_attr", "number_attr", "type_list_attr"], st.just("a")),
)


def test_an_op_has_a_fault_just_where_tensorflow_refuses_it():
    library = ctypes.CDLL(str(compile_library(ROOT / "tests/custom_op/validate.cc", "validate.so")))
    verdicts = []

    @settings(max_examples=3000)
    @given(
        attrs(), st.lists(ARGS, max_size=1), st.sampled_from(["A"] * 6 + ["a", "A>B", "A_b", "A>"])
    )
    def check(attr, args, name):
        opdef = OpDef(name=name, attr=[attr], input_arg=args)
        data = opdef.SerializeToString()
        verdicts.append(bool(library.is_valid(data, len(data))))
        assert (find_faults([opdef]) == []) == verdicts[-1]

    check()
    assert min(verdicts.count(True), verdicts.count(False)) > 200


@pytest.mark.parametrize(
    ("member", "message"),
    [
        (attr("a", "string", default('s: "c"') + one_of("a")), "not among its allowed values"),
        (attr("a", "int", default("i: 0") + " has_minimum: true minimum: 1"), "below its minimum"),
    ],
)
def test_a_default_must_keep_to_its_limits_except_in_a_stored_snapshot(cli, member, message):
    write("ops.pbtxt", op("A"))
    flags = ["--oplist", "ops.pbtxt", "--all", "--out", "pkg"]
    cli("generate", *flags)
    write("pkg/opdefs.pbtxt", op("A", member))
    assert "attr 'a' removed" in cli("diff", "pkg", *flags, status=1)
    write("ops.pbtxt", op("A", member))
    assert message in cli.fails("generate", "--force", *flags)
