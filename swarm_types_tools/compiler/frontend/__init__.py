"""The part of the compiler that runs in the process of mypy."""
