"""`scan` and `migrate`. The `engine` makes one plan: `scan` prints it, `migrate` carries it out."""
