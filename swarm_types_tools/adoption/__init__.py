"""`scan` and `migrate`. The `engine` makes one analysis: `scan` prints it, `migrate` applies it."""
