"""Other import hooks come and go in `sys.meta_path` as they would without ours."""

MAIN = """
    import importlib, sys
    from importlib.machinery import PathFinder, SourceFileLoader

    class Loader(SourceFileLoader):
        def exec_module(self, module):
            super().exec_module(module)
            module.is_hooked = True

    class Hook:
        "Like pytest's and typeguard's, it asks no other entry of sys.meta_path."
        def find_spec(self, name, path=None, target=None):
            if name == "shop":
                spec = PathFinder.find_spec(name, path)
                spec.loader = Loader(name, spec.origin)
                return spec

    def imported():
        sys.modules.pop("shop", None)
        shop = importlib.import_module("shop")
        return shop.WHO, hasattr(shop, "is_hooked")

    hook = Hook()
    for add, remove in WAYS:
        before = list(sys.meta_path)
        exec(add)
        assert list(sys.meta_path) == [hook, *before] and sys.meta_path[0] is hook, add
        with_hook = imported()
        exec(remove)
        assert sys.meta_path == before, remove
        print(*with_hook, *imported())
"""
INSERT = "sys.meta_path.insert(0, hook)"
WAYS = [
    (
        INSERT,
        "for i, finder in enumerate(sys.meta_path):\n if finder is hook: del sys.meta_path[i]",
    ),
    (INSERT, "del sys.meta_path[sys.meta_path.index(hook)]"),
    (INSERT, "sys.meta_path.remove(hook)"),
    (INSERT, "sys.meta_path.pop(0)"),
    (INSERT, "sys.meta_path[:] = [one for one in sys.meta_path if one is not hook]"),
    ("sys.meta_path[:0] = [hook]", "sys.meta_path[:1] = []"),
    (f"saved = sys.meta_path.copy(); {INSERT}", "sys.meta_path[:] = saved"),
    (f"saved = sys.meta_path[:]; {INSERT}", "sys.meta_path = saved"),
    ("sys.meta_path = [hook] + sys.meta_path", "sys.meta_path = sys.meta_path[1:]"),
    (INSERT, "sys.meta_path.remove(hook)"),  # This list is no longer the one that we saw.
]


def test_a_hook_applies_with_ours_and_can_remove_itself_in_any_way(sea):
    shop = "import sea\nWHO = [sea.Herring()].who()\n"
    sea.write({"main.py": MAIN.replace("WAYS", repr(WAYS)), "shop.py": shop})
    done = sea.swarm_types("run", "main.py")
    assert (done.stderr, done.stdout) == ("", "Herring True Herring False\n" * len(WAYS))
