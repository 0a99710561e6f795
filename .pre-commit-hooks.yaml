# The hooks run the swarm-types of the project's own environment (`language: system`). In one of
# pre-commit's making, mypy would find neither the project's dependencies nor its other plugins.
# They take folders, not the changed files, as the result for one file depends on others.

- id: swarm-types-stubs-check
  name: swarm-types stubs --check
  description: Fail if typings/swarm_groups.pyi is missing or stale.
  entry: swarm-types stubs --check
  args: [.]
  language: system
  pass_filenames: false
  always_run: true # pre-commit would skip a commit that only deletes files.

- id: swarm-types-stubs
  name: swarm-types stubs
  description: Write typings/swarm_groups.pyi anew.
  entry: swarm-types stubs
  args: [.]
  language: system
  pass_filenames: false
  always_run: true

- id: swarm-types-explain-check
  name: swarm-types explain --check
  description: Fail on a group call whose element type mypy does not know.
  entry: swarm-types explain --check
  args: [.]
  language: system
  pass_filenames: false
  types_or: [python, pyi]

- id: swarm-types-scan
  name: swarm-types scan
  description: Fail on code that could be group methods.
  entry: swarm-types scan
  args: [.]
  language: system
  pass_filenames: false
  types_or: [python, pyi]
