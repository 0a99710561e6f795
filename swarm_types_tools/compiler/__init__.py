"""The compiler. Each folder is a step, and each file beside them is a way to start it."""
