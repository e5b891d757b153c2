"""Eager calls under the states of a whole process: forks, resets, threads and memory."""

import os

import pytest
from support import BUILD, run_python

START = """
        import gc, os, signal
        import numpy as np
        import tensorflow as tf
        from tfops import eager, to_dataset

        signal.alarm(200)  # A hang ends the process, and so fails the test.
        INT64 = tf.TensorSpec([], tf.int64)
        source = eager.range_dataset(0, 3, 1)
        double = tf.function(lambda x: x * 2).get_concrete_function(INT64)

        def read(handle):
            return [int(x) for x in to_dataset(handle)]
"""


def run(code, **options):
    return run_python(START + code, BUILD, **options).split("\n")[:-1]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
def test_a_forked_worker_maps_again_and_again():
    code = """
        if not (child := os.fork()):
            signal.alarm(60)
            handles = [eager.map_dataset(source, f=double) for _ in range(4)]
            print([handle.dtype.name for handle in handles], flush=True)
            os._exit(0)
        print(os.waitpid(child, 0)[1])
    """
    assert run(code) == [str(["variant"] * 4), "0"]


def test_py_functions_on_all_cores_map_again_and_again():
    code = """
        import threading

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        barrier, handles = threading.Barrier(cores), []

        def work():
            barrier.wait(60)
            handles.extend([eager.map_dataset(source, f=double) for _ in range(4)])
            return 0

        function = tf.function(lambda: tf.py_function(work, [], tf.int32)).get_concrete_function()
        threads = [threading.Thread(target=function) for _ in range(cores)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        print([read(handle) for handle in handles] == [[0, 2, 4]] * 4 * cores)
    """
    assert run(code) == ["True"]


@pytest.mark.skipif(not os.path.exists("/proc/self/statm"), reason="reads memory use from /proc")
def test_memory_is_flat_over_large_functions_that_are_dropped():
    code = """
        def megabytes_after(n):
            table = np.arange(n, n + 1_250_000)
            function = tf.function(lambda x: tf.gather(table, x))
            handles = [eager.map_dataset(source, f=function) for _ in range(3)]
            del function, handles
            gc.collect()
            return int(open("/proc/self/statm").read().split()[1]) * os.sysconf("SC_PAGESIZE") >> 20

        sizes = [megabytes_after(n) for n in range(40)]
        print(max(sizes[20:]) - max(sizes[:20]))
    """
    assert int(*run(code)) < 50  # Keeping each function once would add 200.


def test_all_runs_as_raw_ops_does_on_a_release_without_the_second_context():
    code = """
        from tensorflow.python import pywrap_tfe
        from tfops._runtime.base.private import second_context

        second_context._second_context.cache_clear()
        del pywrap_tfe.TFE_ContextOptionsSetRunEagerOpAsFunction
        print(read(eager.map_dataset(eager.range_dataset(0, 2, 1), f=double)))
        try:
            eager.range_dataset(0, 1, 0)
        except tf.errors.InvalidArgumentError as error:
            print("__wrapped__RangeDataset" in error.message)
    """
    assert run(code) == ["[0, 2]", "True"]


def test_datasets_follow_a_process_that_joins_a_cluster():
    code = """
        cluster = tf.train.ClusterSpec({"worker": ["localhost:0"]})
        server = tf.distribute.Server(cluster, job_name="worker", task_index=0)
        tf.config.experimental_connect_to_host(server.target.partition("://")[2])
        with tf.device("/job:worker/task:0/cpu:0"):
            remote = eager.map_dataset(eager.range_dataset(0, 3, 1), f=lambda x: x + 1)
            print("worker" in remote.device, read(remote))
        print(read(eager.take_dataset(source, 2)), flush=True)
        os._exit(0)  # The server cannot be stopped.
    """
    assert run(code) == ["True [1, 2, 3]", "[0, 1]"]
