"""The files that commands write."""

from pathlib import Path

import click

from kabale._cli.deals import is_file
from kabale._errors import KabaleError

html_option = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a page that plays the moves on a card table.",
)


def check_page_path(path: Path | None, *inputs: str | None) -> None:
    """Refuse an --html that cannot be written, or would replace an input, before any work."""
    if path is None:
        return
    if not path.parent.is_dir():
        raise KabaleError(f"cannot write {path}: there is no folder {path.parent}")
    if is_file(str(path)) and any(
        name and is_file(name) and path.samefile(name) for name in inputs
    ):
        raise KabaleError(f"--html {path} would overwrite the input: choose another name")


def write_page(path: Path, page: str) -> None:
    try:
        path.write_text(page, encoding="utf-8", errors="replace")
    except OSError as error:
        raise KabaleError(f"cannot write {path}: {error.strerror}") from None
    click.echo(f"Wrote {click.format_filename(path)}; open it in a browser.", err=True)
