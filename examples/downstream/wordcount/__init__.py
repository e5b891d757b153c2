"""Counts the words in text files, with TensorFlow ops from the vendored `_tfops`."""

import tensorflow as tf

from ._tfops import eager


def count_words(paths: list[str]) -> int:
    lines = eager.text_line_dataset(paths, "", 0)
    words = eager.flat_map_dataset(
        lines, f=lambda line: eager.tensor_slice_dataset([tf.strings.split(line)])
    )
    (count,) = eager.reduce_dataset(words, [0], f=lambda count, word: count + 1)
    return int(count)
