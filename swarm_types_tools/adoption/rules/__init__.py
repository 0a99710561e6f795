"""One file for each kind of finding, with a function `find`."""
