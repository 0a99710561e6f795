"""`python -m swarm_types_tools`, which is the same as the `swarm-types` command."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
