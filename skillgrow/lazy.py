"""Names that a module offers, and imports only when one is first used."""

from collections.abc import Callable, Collection, Mapping
from importlib import import_module


def lazy_names(
    module: str, homes: Mapping[str, str], modules: Collection[str] = ()
) -> Callable[[str], object]:
    """A `__getattr__` for `module`. `homes` gives each module of SkillGrow with its names, parted by spaces.

    Those in `modules` are offered whole. Assign it under `if not TYPE_CHECKING`,
    or a type checker will accept any name.
    """
    home_of = {name: home for home, names in homes.items() for name in names.split()}

    def find(name: str) -> object:
        if name in modules:
            return import_module(f"skillgrow.{name}")
        if name not in home_of:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(import_module(f"skillgrow.{home_of[name]}"), name)

    return find
