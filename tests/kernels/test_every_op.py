"""Runs each op of the dataset family on its kernel, through `ops` and through `eager`."""

import importlib
import uuid
from functools import partial

import pytest
import tensorflow as tf
import tfops
from driver import driving
from support import ROOT, plain
from table import CASES, Fails

for _module in ("source", "transform", "function", "iterator"):
    importlib.import_module(f"{_module}_cases")

GENERATED = sorted(name for name in dir(tfops.eager) if name[0].isupper())
# The third eager call of a dataset op, and each later one, goes through a cached function.
RUNS = {"graph": 1, "eager": 4}


def test_every_generated_op_has_a_case():
    assert len(GENERATED) > 200
    assert set(GENERATED) - set(CASES) == set()


def test_the_ops_that_cannot_run_are_documented():
    limits = (ROOT / "docs" / "limits.md").read_text()
    failing = [name for name, case in CASES.items() if isinstance(case.expected, Fails)]
    assert [name for name in failing if f"`{name}`" not in limits] == []


@pytest.mark.parametrize("mode", RUNS)
@pytest.mark.parametrize("name", [name for name in GENERATED if name in CASES])
def test_op(name, mode, tmp_path, service):
    build, expected, unordered = CASES[name]
    ctx = tfops.Context()

    def run():
        with driving(mode, ctx) as m:
            m.service, m.tmp = service, tmp_path / f"run{uuid.uuid4().hex}"
            m.tmp.mkdir()
            result = build(m, partial(m.run, name))
            assert name in m.used
            return result, m.evaluate(result)

    if isinstance(expected, Fails):
        with pytest.raises(expected.error, match=expected.match):
            run()
        return
    reference = expected() if callable(expected) else expected
    values = plain(reference)
    for _ in range(RUNS[mode]):
        result, actual = run()
        assert (sorted(actual) if unordered else actual) == values
        if isinstance(reference, tf.data.Dataset):
            assert tfops.element_spec(result) == reference.element_spec
