"""What tells editors, and checkers that load no plugin, of group methods."""
