"""The optional dependencies, and what to say when one is missing."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from mockagent.errors import ScenarioError

_DISTRIBUTION = "a2a-mockagent"
_MODULES = {"grpc": ("grpc", "a2a"), "signing": ("joserfc", "rfc8785")}


class MissingExtraError(ScenarioError):
    pass


@contextmanager
def needs_extra(extra: str, feature: str) -> Iterator[None]:
    """Wraps the imports of an extra."""
    try:
        yield
    except ImportError as error:
        packages = " ".join(f'"{package}"' for package in _packages_of(extra))
        problem = f"{feature} needs the extra {_DISTRIBUTION}[{extra}] ({error})."
        raise MissingExtraError(f"{problem} Run: pip install {packages}") from None


def is_installed(extra: str) -> bool:
    """Decided without the cost of an import."""
    return all(find_spec(module) for module in _MODULES[extra])


def require(extra: str, feature: str) -> None:
    with needs_extra(extra, feature):
        if not is_installed(extra):
            raise ImportError("it is not installed")


def _packages_of(extra: str) -> list[str]:
    """Naming them works however mockagent itself was installed, and asks no index for it."""
    from importlib.metadata import requires

    packages = []
    for requirement in requires(_DISTRIBUTION) or []:
        package, _, condition = requirement.partition(";")
        if condition.strip().replace("'", '"') == f'extra == "{extra}"':
            packages.append(package.strip())
    return packages
