"""Writes compiled code that runs elsewhere, for `build` and for wheels."""
