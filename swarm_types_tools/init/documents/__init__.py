"""Files of settings, which are edited in place: a line that need not change stays as it is."""
