"""What a move writes, and the obstacles that keep `migrate` from making it."""
