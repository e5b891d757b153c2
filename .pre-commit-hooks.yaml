# The hook runs the opgen on the path: an environment of pre-commit's would hide the active one.
- id: opgen-check
  name: opgen check
  description: Fails if the vendored package differs from what `opgen generate` would write.
  entry: opgen check
  language: system
  pass_filenames: false
  always_run: true
