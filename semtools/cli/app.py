"""Making a typer program of a command module's `main`.

A parameter of `main` whose type is a dataclass is a group of options: each field becomes an option.
"""

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from importlib import import_module
from typing import Annotated, Any

import typer

from semtools import __version__
from semtools.cli.safety import check_files, check_one_space
from semtools.cli.terminal import StandardError
from semtools.errors import UsageError
from semtools.runtime import progress, threads


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"semtools {__version__}")
        raise typer.Exit


@dataclass(frozen=True)
class _Everywhere:
    jobs: Annotated[
        int | None,
        typer.Option(
            "-j", "--jobs", min=1, max=1024, metavar="N", help="Threads; all cores if unset."
        ),
    ] = None
    quiet: Annotated[bool, typer.Option("-q", "--quiet", help="No notes or progress bars.")] = False
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False


class _Passing(BaseException):
    """Carries a failure past typer, which would handle some kinds in its own way."""


def build(command: str) -> Any:
    main = import_module(f"semtools.cli.{command}").main
    parameters = inspect.signature(main).parameters

    def invoke(**values: Any) -> None:
        everywhere = _gather(_Everywhere, values)
        threads.set_jobs(everywhere.jobs)
        if everywhere.jobs:
            _limit_libraries(everywhere.jobs)
        listener = StandardError(f"sem-{command}")
        arguments = dict(values)
        try:
            with progress.listening(progress.Listener() if everywhere.quiet else listener):
                check_files(command, program.params, values)
                for name, parameter in parameters.items():
                    if is_dataclass(parameter.annotation):
                        arguments[name] = _gather(parameter.annotation, values)
                main(**{name: arguments[name] for name in parameters})
        except Exception as failure:
            raise _Passing from failure
        finally:
            listener.close()

    flat = [*_flattened(main), *_flattened(_Everywhere)]
    invoke.__dict__["__signature__"] = inspect.Signature(flat)
    invoke.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
    context = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    app.command(f"sem-{command}", help=_help_text(main), context_settings=context)(invoke)
    program: Any = typer.main.get_command(app)
    return program


def execute(command: str) -> int:
    # In an ASCII locale, Python would take a Turkish word on the command line for raw bytes.
    is_utf8 = sys.getfilesystemencoding() == "utf-8"
    if not is_utf8 and not sys.flags.utf8_mode and not "".join(sys.argv).isascii():
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    check_one_space(sys.argv[1:])
    try:
        return int(build(command).main(prog_name=f"sem-{command}", standalone_mode=False) or 0)
    except _Passing as carrier:
        raise carrier.__cause__ or carrier from None
    except typer.TyperException as failure:
        raise UsageError(f"{failure.format_message().rstrip('.')}; see --help") from None


def _flattened(function: Callable[..., Any]) -> list[inspect.Parameter]:
    flat = []
    for parameter in inspect.signature(function).parameters.values():
        if isinstance(parameter.annotation, type) and is_dataclass(parameter.annotation):
            flat += _flattened(parameter.annotation)
        else:
            flat.append(parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY))
    return flat


def _gather(group: Any, values: dict[str, Any]) -> Any:
    return group(**{name: values[name] for name in inspect.signature(group).parameters})


def _help_text(main: Callable[..., Any]) -> str:
    """The docstring. typer leaves a paragraph unwrapped if a backspace stands before it."""
    paragraphs = (inspect.getdoc(main) or "").split("\n\n")
    return "\n\n".join(f"\b\n{text}" if "\n  " in text else text for text in paragraphs)


def _limit_libraries(jobs: int) -> None:
    from threadpoolctl import threadpool_limits

    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = str(jobs)
    threadpool_limits(jobs)
