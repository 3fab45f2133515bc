"""`mockagent driver`."""

from pathlib import Path

import click

from mockagent.cli.shared import BadInput, bad_input
from mockagent.files import write_atomically
from mockagent.scenario.errors import suggest

_HOME = Path(__file__).parents[1] / "drivers"
_DRIVERS = {
    "a2a-python": ("The official Python client", "driver.py"),
    "a2a-js": ("The official JavaScript client", "driver.mjs"),
    "a2a-go": ("The official Go client", "main.go", "go.mod"),
    "a2a-java": ("The official Java client of protocol 0.3", "src/main/java/Driver.java", "pom.xml"),
    "a2a-rs": ("The official Rust client", "src/main.rs", "Cargo.toml"),
    "python": ("A Python client of your own, to fill in", "driver.py"),
    "python-async": ("The same, for a client that uses asyncio", "async_driver.py"),
    "javascript": ("A JavaScript client of your own, to fill in", "driver.mjs"),
}
"""What each is for, and then its files. The first is the driver itself."""


@click.command("driver")
@click.argument("name", required=False)
@click.option(
    "-o", "--output", "folder", type=click.Path(file_okay=False, path_type=Path), help="Write its files there."
)
def command(name: str | None, folder: Path | None) -> None:
    """Print a driver for `mockagent check --driver`, or list them.

    Its first comment says what to install, and how to run it.
    """
    if name is None and folder:
        raise click.UsageError(f"Name the driver to write: {', '.join(_DRIVERS)}.")
    if name is None:
        for each, (purpose, *_) in _DRIVERS.items():
            click.echo(f"{each:14}{purpose}")
        return
    if name not in _DRIVERS:
        raise click.UsageError(f'There is no driver "{name}". {suggest(name, _DRIVERS)}')
    _, *files = _DRIVERS[name]
    texts = {file: (_HOME / name / file).read_text("utf-8") for file in files}
    if folder is None:
        click.echo(texts[files[0]], nl=False)
        return
    with bad_input():
        _write({folder / file: text for file, text in texts.items()})


def _write(texts: dict[Path, str]) -> None:
    for path, text in texts.items():
        if path.exists() and path.read_text("utf-8", "replace") != text:
            raise BadInput(f"{path} is there already, so nothing was written. Give an empty folder")
    for path, text in texts.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
        click.echo(f"Wrote {path}.", err=True)
