#!/bin/sh
# What this project runs in CI, with opgen and its pinned TensorFlow installed.
set -e
opgen diff wordcount/_tfops --scan wordcount  # Does this TensorFlow break a line of ours?
opgen check                                   # Is the vendored package up to date and unedited?
