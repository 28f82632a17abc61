"""The files that commands write."""

from contextlib import closing
from pathlib import Path

import click

from kabale._outputs import Kind, Output

html_option = click.option(
    "--html",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a page that plays the moves on a card table.",
)


def claim(path: Path | None, kind: Kind, *inputs: str | Path | None) -> Output | None:
    """Hold an output until the command ends, or refuse it before any work is done."""
    if path is None:
        return None
    output = Output(path.expanduser(), kind, filter(None, inputs))
    return click.get_current_context().with_resource(closing(output))


def write_page(output: Output, page: str) -> None:
    write(output, page, "open it in a browser")


def write(output: Output, text: str, what_next: str) -> None:
    output.write(text.encode(errors="replace"))
    output.finish()
    click.echo(f"Wrote {click.format_filename(output.path)}; {what_next}.", err=True)
