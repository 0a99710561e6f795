"""The compiler: `frontend` finds the call sites, and the rest rewrites and loads them."""
