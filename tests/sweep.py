"""Looks for the arguments on which a kernel ends or hangs the process. `make sweep` runs it.

python tests/sweep.py [OP]...

Each op's kernel case is run with one argument at a time changed: an integer to each extreme, a
tensor to other ranks, a handle to other kinds. That happens in child processes, under limits on time
and memory, and the first elements of the result are read. Any exception is a good ending.
"""

import itertools
import multiprocessing
import os
import resource
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

from support import BUILD, ROOT, generate_once

sys.path[:0] = [str(BUILD), str(ROOT / "tests" / "kernels")]
os.environ |= {"TF_CPP_MIN_LOG_LEVEL": "3", "MALLOC_ARENA_MAX": "2"}

INTEGERS = [0, -1, -2, 2**31, 2**62, 2**63 - 1]
SECONDS, GIGABYTES, ELEMENTS = 10, 6, 20
# These wait because they were told to.
WAITS = {"sleep_microseconds", "task_refresh_interval_hint_ms"}


def changes(op):
    """Each change as the argument's name, a label, and a function of the driver and the value."""
    import numpy as np
    import tensorflow as tf
    from table import INT64_SCALARS

    def array(value):
        return np.asarray(value, object if np.asarray(value).dtype.kind in "SU" else None)

    ranks = {
        "one more axis": lambda m, v: array(v)[None],
        "two of it": lambda m, v: np.stack([array(v)] * 2),
        "no axis": lambda m, v: array(v).flat[0],
        "empty": lambda m, v: array(v).reshape(-1)[:0],
    }
    handles = {
        "a dataset": lambda m, v: m.range(),
        "a dataset of strings": lambda m, v: m.TensorDataset([["a"], "b"]),
        "an optional": lambda m, v: m.OptionalFromValue([1]),
        "a tensor list": lambda m, v: tf.raw_ops.TensorListFromTensor(tensor=[1], element_shape=-1),
        "a new iterator": lambda m, v: m.AnonymousIteratorV3(**INT64_SCALARS),
        "a new multi-device iterator": lambda m, v: m.AnonymousMultiDeviceIteratorV3(
            devices=["/cpu:0"], **INT64_SCALARS
        ),
        "a variable": lambda m, v: tf.Variable(1).handle,
        "a dummy": lambda m, v: m.DummySeedGenerator(),
        "a cache": lambda m, v: m.AnonymousMemoryCache()[0],
        "untagged": lambda m, v: tf.identity(v),
        "two of it": lambda m, v: tf.gather(tf.expand_dims(v, 0), [0, 0]),
        "empty": lambda m, v: tf.expand_dims(v, 0)[:0],
    }

    def filled(number):
        return lambda m, v: np.full(array(v).shape if array(v).size else [1], number).tolist()

    def first_of(change):
        return lambda m, items: [change(m, items[0]), *items[1:]]

    for arg in op.inputs:
        dtype = tf.as_dtype(arg.dtype) if arg.dtype else None
        found = dict(handles if dtype in (tf.variant, tf.resource) else ranks)
        if dtype and dtype.is_integer:
            found |= {n: filled(min(n, dtype.max)) for n in INTEGERS}
        for label, change in found.items() if not arg.takes_captures else ():
            yield arg.name, label, first_of(change) if arg.is_list else change
    for attr, number in itertools.product(op.attrs, INTEGERS):
        if attr.type == "int":
            yield attr.name, number, lambda m, v, n=number: n
        elif attr.type == "list(int)":
            yield attr.name, number, lambda m, v, n=number: [n] * len(v or [0])
        elif attr.type == "list(shape)":
            for sizes in ([number], [None, number]):
                yield attr.name, sizes, lambda m, v, s=sizes: [s] * len(v or [0])


@cache
def service(folder):
    import tensorflow as tf

    api = tf.data.experimental.service
    dispatcher = api.DispatchServer(api.DispatcherConfig(work_dir=folder, fault_tolerant_mode=True))
    address = dispatcher.target.partition("://")[2]
    return (
        address,
        dispatcher,
        api.WorkerServer(api.WorkerConfig(address, heartbeat_interval_ms=100)),
    )


def run(name, argument, change, flipped, folder):
    import tensorflow as tf
    import tfops
    from all_cases import CASES
    from driver import Changing

    class Served(Changing):
        service = property(lambda m: service(folder)[0])

    flips = {flipped: lambda m, value: not value} if flipped else {}
    m = Served(None, tfops.Context(), name, flips | {argument: change})
    m.tmp = Path(tempfile.mkdtemp(dir=folder))
    result = CASES[name].build(m, partial(m.run, name))
    if isinstance(result, tf.Tensor) and result.dtype == tf.variant:
        for _ in range(2):  # A cache or a snapshot is written, and then read.
            list(itertools.islice(tfops.to_dataset(result), ELEMENTS))


def work(name, start, stop, folder, pipe):
    """Tries the changes from `start` on, and tells the parent of each before it does."""
    import tfops

    os.dup2(os.open(Path(folder, "log"), os.O_WRONLY | os.O_CREAT | os.O_TRUNC), 2)
    used = int(Path("/proc/self/statm").read_text().split()[0]) * os.sysconf("SC_PAGESIZE")
    resource.setrlimit(resource.RLIMIT_AS, (used + GIGABYTES * 2**30,) * 2)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    op = getattr(tfops.eager, name)._op
    switches = ["", *[arg.name for arg in op.inputs if arg.name in ("drop_remainder", "sloppy")]]
    numbered = enumerate(itertools.product(switches, changes(op)))
    for number, (flipped, (argument, label, change)) in itertools.islice(numbered, start, stop):
        if argument in WAITS and isinstance(label, int) and label > 0:
            continue
        pipe.send((number, f"{name} {argument} = {label}{flipped and f', other {flipped},'}"))
        try:
            run(name, argument, change, flipped, folder)
        except Exception:  # noqa: BLE001, S112 - the process lives, which is all that is asked.
            continue
    pipe.send(None)
    os._exit(0)


def attempt(context, name, start, stop=None):
    """How many changes began, and the one that the child ended or hung on, if any."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        reader, writer = context.Pipe(duplex=False)
        child = context.Process(target=work, args=(name, start, stop, folder, writer))
        child.start()
        writer.close()
        number, what, ending = start - 1, f"{name} at its start", "hangs"
        try:
            while reader.poll(SECONDS):
                if (message := reader.recv()) is None:
                    return number + 1, None
                number, what = message
        except EOFError:
            lines = Path(folder, "log").read_text(errors="replace").splitlines()
            causes = [line for line in lines if line.startswith(("F", "  what", "terminate"))]
            ending = "ends the process: " + " ".join(causes[-1:])[-150:]
        finally:
            child.kill()
            child.join()
    return max(number, start) + 1, f"{what} {ending}"


def sweep(context, name):
    count, faults = 0, []
    while True:
        count, fault = attempt(context, name, count)
        if fault is None:
            return count, faults
        # The threads of an earlier change may be to blame, so it is tried alone too.
        alone = attempt(context, name, count - 1, count)[1] if "hangs" not in fault else fault
        faults.append(alone or f"{fault}, but only after the changes before it")
        print(faults[-1], flush=True)


def main(names):
    generate_once("tfops")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["tensorflow"])  # Each child starts TensorFlow's runtime anew.
    names = names or (BUILD / "tfops" / "_catalog.py").read_text().split('"""')[3].split()[::4]
    with ThreadPoolExecutor(2 * (os.cpu_count() or 1)) as pool:
        results = list(pool.map(partial(sweep, context), names))
    faults = sum(len(found) for _, found in results)
    print(f"{sum(count for count, _ in results)} calls of {len(names)} ops, {faults} fault(s)")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
