"""The command group, and the one place where errors become exit statuses."""

import os
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import click

import kabale
from kabale._errors import InputError, KabaleError

BAD_INPUT = 2
INTERRUPTED = 130

_COMMANDS = (
    *("solve", "check", "deal"),
    *("estimate", "compare", "sweep", "ceiling"),
    *("hint", "review", "play", "grade", "generate", "report"),
)


class _Commands(click.Group):
    """Finds each command in the module of its name, as `command`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"kabale._cli.{cmd_name}").command
        return command

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        name, command, words = super().resolve_command(ctx, args)
        if command and not ctx.resilient_parsing:
            _refuse_contradictions(command, words, ctx)
        return name, command, words

    def main(self, *arguments: Any, **options: Any) -> Any:
        """Answer for the standard streams, which may be closed or lead to a full disk."""
        if sys.stderr is None:
            sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115 (it lasts as long as we do)
            os.set_inheritable(sys.stderr.fileno(), True)
        try:
            if sys.stdout is None:
                raise OSError("standard output is closed")
            return super().main(*arguments, **options)
        except OSError as error:
            with suppress(OSError):
                click.echo(f"Error: input or output failed: {error}", err=True)
            for stream in filter(None, (sys.stdout, sys.stderr)):
                with suppress(OSError):
                    stream.close()  # or Python would try to write the rest on its way out
            sys.exit(BAD_INPUT)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KabaleError as error:
            click.echo(f"Error: {error}", err=True)
            ctx.exit(BAD_INPUT)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)


def _refuse_contradictions(command: click.Command, words: list[str], ctx: click.Context) -> None:
    """Given `--draw 1 --draw 3`, click would silently take the last."""
    options = [each for each in command.params if isinstance(each, click.Option)]
    singles = {each.name: each for each in options if not (each.is_flag or each.multiple)}
    probe = click.Command(
        None,
        params=[click.Option([name, *each.opts], multiple=True) for name, each in singles.items()],
    )
    found = probe.make_context(None, [*words], resilient_parsing=True, ignore_unknown_options=True)
    for name, option in singles.items():
        texts = found.params[name]
        if len(texts) > 1 and len({option.type_cast_value(ctx, text) for text in texts}) > 1:
            raise InputError(f"{option.opts[0]} is given more than once, with different values")


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(kabale.__version__, prog_name="kabale")
def main() -> None:
    """Solve Klondike and Scorpion solitaire, and measure how often they can be won."""
