"""`python -m swarm_types_mypy.tools`: the `swarm-types` command, for tools that take a module."""

from swarm_types_tools.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
