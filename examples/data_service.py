"""Serves a pipeline from two worker processes, which share its elements out between them.

PYTHONPATH=generated python examples/data_service.py
"""

import multiprocessing
import os
import tempfile
from pathlib import Path

import tensorflow as tf
from tfops import eager, to_dataset

service = tf.data.experimental.service
COUNT = 400


def run_worker(dispatcher: str, home: Path, ready: "multiprocessing.Queue[None]") -> None:
    home.mkdir()
    os.chdir(home)
    Path("worker-name").write_text(home.name)
    worker = service.WorkerServer(service.WorkerConfig(dispatcher, heartbeat_interval_ms=100))
    ready.put(None)
    worker.join()


def square_and_sign(number: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The square, and the name of the worker that worked it out."""
    return number * number, tf.io.read_file("worker-name")


def pipeline() -> tf.Tensor:
    numbers = eager.sleep_dataset(eager.range_dataset(0, COUNT, 1), 5000)  # Stands in for work.
    return eager.map_dataset(numbers, f=square_and_sign)


def main(folder: Path) -> None:
    dispatcher = service.DispatchServer()
    protocol, _, address = dispatcher.target.partition("://")
    spawn = multiprocessing.get_context("spawn")
    ready = spawn.Queue()
    homes = folder / "a", folder / "b"
    workers = [spawn.Process(target=run_worker, args=(address, home, ready)) for home in homes]
    try:
        for worker in workers:
            worker.start()
        for _ in workers:
            ready.get(timeout=120)
        dataset_id = eager.register_dataset_v2(
            pipeline(), address, protocol, external_state_policy=1
        )
        served = eager.data_service_dataset_v4(
            dataset_id,
            processing_mode="distributed_epoch",  # Dynamic sharding.
            address=address,
            protocol=protocol,
            job_name="",
            consumer_index=-1,
            num_consumers=-1,
            max_outstanding_requests=-1,
            iteration_counter=eager.dummy_iteration_counter(),
            uncompress_fn=lambda element: element,
        )
        squares, names = zip(*to_dataset(served).as_numpy_iterator(), strict=True)
    finally:
        for worker in workers:
            worker.terminate()
            worker.join()
    print("each element exactly once:", sorted(squares) == [n * n for n in range(COUNT)])
    print("workers:", sorted({name.decode() for name in names}))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
