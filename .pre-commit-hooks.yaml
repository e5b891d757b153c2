# The hook runs the project's own opgen, since it must see the project's own TensorFlow.
- id: opgen-check
  name: opgen check
  description: Fails if the vendored package differs from what `opgen generate` would write.
  entry: opgen check
  language: system
  pass_filenames: false
  always_run: true
