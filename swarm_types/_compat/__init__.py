"""What the runtime does for the sake of one other library, in a file for each.

These files import neither their library nor the rest of the runtime, which calls them.
"""
