import itertools
import json

import pytest
from specs import arg, attr, dataset, default, one_of, op, out, project
from support import write

A, B, I32 = arg("a"), arg("b"), "type: DT_INT32"
TYPES = "allowed_values {{ list {{ type: [{}] }} }}".format


def least(number):
    return attr("n", "int", f"has_minimum: true minimum: {number}")


def number(value):
    return attr("n", "int", default(f"i: {value}"))


def mode(*allowed):
    return attr("m", "string", one_of(*allowed) if allowed else "")


# The op's parts before and after, then what the change is, and what undoing it is.
CHANGES = [
    ([A, B], [A], "breaking input 'b' removed", "breaking required input 'b' added"),
    ([A], [B], "breaking input 'a' renamed to 'b'", "breaking input 'b' renamed to 'a'"),
    ([A, B], [B, A], "breaking inputs reordered", "breaking inputs reordered"),
    (
        [A],
        [arg("a", I32)],
        "breaking input 'a' changed from int64 to int32",
        "breaking input 'a' changed",
    ),
    (
        [least(1), A],
        [least(1), arg("a", "type: DT_INT64 number_attr: 'n'")],
        "breaking input 'a' changed from int64 to a list",
        "breaking input 'a' changed",
    ),
    ([out("x"), out("y")], [out("x")], "breaking output 'y' removed", "breaking output 'y' added"),
    ([out("x")], [out("y")], "breaking output 'x' renamed", "breaking output 'y' renamed"),
    (
        [out("x"), out("y")],
        [out("y"), out("x")],
        "breaking outputs reordered",
        "breaking outputs reordered",
    ),
    ([out("x")], [out("x", I32)], "breaking output 'x' changed", "breaking output 'x' changed"),
    ([number(1)], [], "breaking attr 'n' removed", "compatible attr 'n' added, with default 1"),
    ([], [attr("n", "int")], "breaking required attr 'n' added", "breaking attr 'n' removed"),
    (
        [attr("n", "int")],
        [attr("n", "bool")],
        "breaking attr 'n' changed from int to bool",
        "breaking attr 'n' changed",
    ),
    (
        [number(1)],
        [number(2)],
        "breaking attr 'n' default changed from 1 to 2",
        "breaking attr 'n' default changed",
    ),
    (
        [number(1)],
        [attr("n", "int")],
        "breaking attr 'n' lost its default",
        "compatible attr 'n' gained the default",
    ),
    (
        [mode("x", "y")],
        [mode("x")],
        "breaking attr 'm' no longer allows \"y\"",
        "compatible attr 'm' now allows \"y\"",
    ),
    (
        [mode()],
        [mode("x")],
        "breaking attr 'm' only allows",
        "compatible attr 'm' now allows any value",
    ),
    (
        [attr("T", "type", TYPES("DT_BOOL, DT_HALF"))],
        [attr("T", "type", TYPES("DT_BOOL"))],
        "breaking attr 'T' no longer allows float16",
        "compatible attr 'T' now allows float16",
    ),
    (
        [least(1)],
        [least(2)],
        "breaking attr 'n' minimum raised from 1 to 2",
        "compatible attr 'n' minimum lowered to 1",
    ),
    (
        [],
        ["deprecation { version: 9 }"],
        "breaking removed in GraphDef version 9",
        "compatible no longer deprecated",
    ),
    (
        [],
        ["deprecation { version: 99999 }"],
        "compatible to be removed in GraphDef version 99999",
        "compatible no longer deprecated",
    ),
    (
        [A, attr("T", "type", default("type: DT_INT64"))],
        [arg("a", "type_attr: 'T'"), attr("T", "type", default("type: DT_INT64"))],
        "breaking input 'a' changed from int64 to T",
        "breaking input 'a' changed from T to int64",
    ),
]


def changes(cli, old, new, *flags, status):
    output = cli("diff", old, new, "--format", "json", *flags, status=status)
    return [f"{c['severity']} {c['message']}" for c in json.loads(output)["changes"]]


def files(before, after):
    return write("old.pbtxt", op("X", *before)), write("new.pbtxt", op("X", *after))


@pytest.mark.parametrize(
    ("before", "after", "forward", "backward"), CHANGES, ids=[c[2] for c in CHANGES]
)
def test_each_kind_of_change_alone_both_ways(cli, before, after, forward, backward):
    old, new = files(before, after)
    for pair, expected in (((old, new), forward), ((new, old), backward)):
        (found,) = changes(cli, *pair, status=int(expected.startswith("breaking")))
        assert found.startswith(expected)


def test_descriptions_and_the_order_of_attrs_and_values_are_no_change(cli):
    nan = attr("f", "float", default("f: nan"))
    old, new = files([nan, mode("x", "y"), "summary: 'a'"], [mode("y", "x"), nan, "summary: 'b'"])
    assert cli("diff", old, new) == "No changes.\n"


def test_a_dtype_that_becomes_a_defaulted_attr_is_compatible(cli):
    widened = [arg("a", "type_attr: 'T'"), attr("T", "type", default("type: DT_INT64"))]
    assert len(changes(cli, *files([A], widened), status=0)) == 2


def test_a_package_is_compared_with_the_configured_source(cli):
    project(dataset("ADataset"), dataset("BDataset"), op("Extra"), op("Other"))
    cli("generate", "--include", "*Dataset", "--include", "Extra")
    assert cli("diff", "pkg") == cli("diff", "pkg", "pkg") == "No changes.\n"
    project(dataset("ADataset"), dataset("CDataset"), op("Extra"))
    assert cli("diff", "pkg", status=1).splitlines() == [
        "breaking   BDataset: op removed",
        "compatible CDataset: op added",
        "1 breaking and 1 compatible change(s).",
    ]
    cli("diff", "pkg", "--exclude", "B*")
    assert "has no opgen-manifest.json" in cli.fails("diff", ".")
    assert "matches no op" in cli.fails("diff", "pkg", "--include", "Absent")


def test_text_from_an_opdef_stays_text_in_every_format(cli):
    hostile = r"deprecation { version: 99999 explanation: 'a|b <img> @all [x](y) 100% \033[2J\n::error::x' }"
    old, new = files([], [hostile])
    markdown = cli("diff", old, new, "--format", "markdown").splitlines()[-1]
    assert markdown.count("|") == 4 and not set(markdown) & set("<>@[\033")
    github = cli("diff", old, new, "--format", "github").splitlines()
    assert len(github) == 2 and github[0].startswith("::notice ") and "100%25" in github[0]
    assert "\\x1b[2J" in cli("diff", old, new)


def test_release_registries_both_ways(cli):
    releases = ["2.16", "2.18", "2.20", "2.22"]
    found = changes(cli, releases[0], releases[-1], status=0)
    assert len(found) == 8 and found.count("compatible op added") == 5
    assert sum("added, with default" in change for change in found) == 3
    for old, new in itertools.combinations(releases, 2):
        forward = changes(cli, old, new, status=0)
        backward = changes(cli, new, old, status=int(bool(forward)))
        assert len(backward) == len(forward)
        assert all(
            change.startswith("breaking") and change.endswith("removed") for change in backward
        )
    assert "breaking output 'min' added" in changes(
        cli, releases[0], releases[-1], "--all", status=1
    )
