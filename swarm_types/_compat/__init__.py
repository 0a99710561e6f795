"""What the runtime does for the sake of one other library, or of lazy imports, in a file for each.

These files import neither their library nor the rest of the runtime, which calls them.
"""
