"""Compiles the modules and scripts of a running program as Python loads them."""
