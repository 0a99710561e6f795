"""The source of what runs the probes of lists and wrappers, and of what those probes call."""

RUNNER = """
import importlib, sys
for number in sys.argv[1:]:
    try:
        importlib.import_module(f"probe{number}")
    except Exception as error:
        print(number, "fails to load:", repr(error))
"""

TOOLS = """
import asyncio, copy, dataclasses, inspect, json, pickle, re, sys, types, warnings, weakref
from unittest import mock
import pydantic

def outcome(probe):
    try:
        return re.sub(" at 0x[0-9a-f]+", "", repr(probe()))
    except Exception as error:
        return type(error).__name__

def describe(items):
    return type(items).__name__, sorted(fish.weight for fish in items), hasattr(items, "landed")

def weights(fishes):
    return [fish.weight for fish in fishes]

def warned(call):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call()
    return [warning.filename for warning in caught]
"""
