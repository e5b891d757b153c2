"""Generates `tfops` for the installed TensorFlow before any test imports it."""

import importlib
import os
import sys

import pytest
from hypothesis import settings
from support import BUILD, OPLISTS, ROOT, Cli, generate_once, need

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
os.environ["OPGEN_CACHE_DIR"] = str(BUILD / "cache")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    generate_once("tfops")
    sys.path.insert(0, str(BUILD))


def pytest_collection():
    import tensorflow as tf

    cpu = tf.config.list_physical_devices("CPU")[0]
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)


@pytest.fixture(autouse=True)
def no_litter():
    def names():
        return {name for name in os.listdir(ROOT) if name[0] not in "._"}

    before = names()
    yield
    assert names() <= before, "the test wrote to the repository; use tmp_path"


@pytest.fixture(scope="session")
def allops():
    """A package of every op, the self-test ops included."""
    generate_once("allops", "--include", "*")
    return importlib.import_module("allops")


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    """The address of a tf.data service with one worker, both in this process."""
    import tensorflow as tf

    api = tf.data.experimental.service
    dispatcher = api.DispatchServer(
        api.DispatcherConfig(
            work_dir=str(tmp_path_factory.mktemp("service")), fault_tolerant_mode=True
        )
    )
    address = dispatcher.target.partition("://")[2]
    worker = api.WorkerServer(api.WorkerConfig(address, heartbeat_interval_ms=100))
    yield address
    del worker, dispatcher


@pytest.fixture
def data():
    need(OPLISTS.is_dir(), "the op lists in OPGEN_TEST_DATA")


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs opgen in an empty project folder."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").touch()
    return Cli()


@pytest.fixture(params=["graph", "eager"])
def m(request):
    """A driver, once for graphs and once for eager calls."""
    from driver import driving

    with driving(request.param) as driver:
        yield driver
