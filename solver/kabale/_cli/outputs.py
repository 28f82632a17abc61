"""The files that commands write."""

from pathlib import Path

import click

from kabale._errors import KabaleError
from kabale._outputs import keep_off

_STANDARD_INPUT = 0

html_option = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a page that plays the moves on a card table.",
)


def check_path(path: Path | None, *inputs: str | None) -> None:
    """Refuse an output that cannot be written, or would replace an input, before any work."""
    if path is None:
        return
    if not path.parent.is_dir():
        raise KabaleError(f"cannot write {path}: there is no folder {path.parent}")
    keep_off(path, (_STANDARD_INPUT if name == "-" else name for name in inputs if name))


def write_page(path: Path, page: str) -> None:
    write(path, page, "open it in a browser")


def write(path: Path, text: str, what_next: str) -> None:
    try:
        path.write_text(text, encoding="utf-8", errors="replace")
    except OSError as error:
        raise KabaleError(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {click.format_filename(path)}; {what_next}.", err=True)
