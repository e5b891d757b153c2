"""Trains a Keras model on CSV files.

PYTHONPATH=generated python examples/csv_to_keras.py
"""

import tempfile
from pathlib import Path

import numpy as np
import tensorflow as tf
from tfops import eager, to_dataset


def write_files(folder: Path) -> list[str]:
    """Two files in which price = 3 * size - 2 * age. An age of 0 is left blank."""
    random = np.random.default_rng(0)
    paths = [folder / "north.csv", folder / "south.csv"]
    for path in paths:
        rows = zip(random.random(200), random.integers(0, 2, 200), strict=True)
        lines = [f"{size},{age or ''},{3 * size - 2 * age}" for size, age in rows]
        path.write_text("\n".join(["size,age,price", *lines]))
    return [str(path) for path in paths]


def read_file(path: tf.Tensor) -> tf.Tensor:
    return eager.csv_dataset(
        filenames=path,
        compression_type="",
        buffer_size=1 << 16,
        header=True,
        field_delim=",",
        use_quote_delim=True,
        na_value="",
        select_cols=[],
        record_defaults=[[0.0], [0.0], [0.0]],
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = eager.tensor_slice_dataset([write_files(Path(folder))])
        rows = eager.interleave_dataset(files, [], cycle_length=2, block_length=1, f=read_file)
        pairs = eager.map_dataset(rows, f=lambda size, age, price: (tf.stack([size, age]), price))
        batches = eager.batch_dataset_v2(pairs, batch_size=20, drop_remainder=True)

        model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
        model.compile(tf.keras.optimizers.SGD(0.2), "mse")
        model.fit(to_dataset(batches).cache().repeat(), steps_per_epoch=400, verbose=0)
    size, age = model.get_weights()[0][:, 0]
    print(f"price = {size:.1f} * size {age:+.1f} * age")


if __name__ == "__main__":
    main()
