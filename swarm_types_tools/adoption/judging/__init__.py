"""Whether code is about a collection, and is free to become a group method."""
