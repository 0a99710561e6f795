"""How `migrate` carries out moves. Only this package needs libcst."""
