"""Making a typer program of a command's module.

The module's docstring is the help. FUNCTION is the library function, whose keywords become the
options, and OPTIONS describes those that are not shared. `main` does what only a command does.
"""

import inspect
import os
import sys
from importlib import import_module
from types import ModuleType
from typing import Annotated, Any, get_args

import typer

from semtools import __version__
from semtools.api.calling import checked, result_types, rule_of
from semtools.api.keywords import FileName, OneOf, RunKeywords, flag_of
from semtools.cli.options import SHARED, Argument, Option
from semtools.cli.terminal import StandardError
from semtools.errors import UsageError
from semtools.formats.streams.claims import claiming
from semtools.runtime import progress, threads


class _Passing(BaseException):
    """Carries a failure past typer, which would handle some kinds in its own way."""


def execute(command: str, arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    # In an ASCII locale, Python would take a Turkish word on the command line for raw bytes.
    is_utf8 = sys.getfilesystemencoding() == "utf-8"
    if not is_utf8 and not sys.flags.utf8_mode and not "".join(sys.argv).isascii():
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    if sum(argument in ("-s", "--space") for argument in arguments) > 1:
        raise UsageError("only one space can be named; run the command once for each")
    try:
        return int(build(command).main(arguments, f"sem-{command}", standalone_mode=False) or 0)
    except _Passing as carrier:
        raise carrier.__cause__ or carrier from None
    except typer.TyperException as failure:
        raise UsageError(f"{failure.format_message().rstrip('.')}; see --help") from None


def build(command: str) -> Any:
    module = import_module(f"semtools.cli.{command}")
    options = SHARED | getattr(module, "OPTIONS", {})

    def invoke(version: bool, **typed: Any) -> None:
        values = {name: _value(options[name], value) for name, value in typed.items()}
        listener = StandardError(f"sem-{command}")
        try:
            with progress.listening(progress.Listener() if values["quiet"] else listener):
                _run(module, values)
        except Exception as failure:
            raise _Passing from failure
        finally:
            listener.close()

    parameters = {
        **inspect.signature(module.FUNCTION).parameters,
        **inspect.signature(_output_type(module)).parameters,
    }
    last = ["output", "to", "tsv", "npz", "jobs", "quiet"]
    ordered = [each for name, each in parameters.items() if name not in last]
    ordered += [parameters[name] for name in last if name in parameters]
    flat = [_for_typer(each, options[each.name]) for each in ordered if each.name in options]
    invoke.__dict__["__signature__"] = inspect.Signature([*flat, _VERSION])
    invoke.__annotations__ = {each.name: each.annotation for each in [*flat, _VERSION]}
    app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
    context = {"help_option_names": ["-h", "--help"], "max_content_width": 100}
    app.command(f"sem-{command}", help=_help_text(module), context_settings=context)(invoke)
    program: Any = typer.main.get_command(app)
    return program


def _output_type(module: ModuleType) -> Any:
    return module.main.__annotations__["output"]


def _run(module: ModuleType, values: dict[str, Any]) -> None:
    declared = inspect.signature(module.FUNCTION).parameters
    checked(module.FUNCTION, **{name: value for name, value in values.items() if name in declared})
    output_type = _output_type(module)
    asked = {name: values[name] for name in inspect.signature(output_type).parameters}
    output = output_type(**checked(output_type, **asked))
    keywords = {
        name: value
        for name, value in values.items()
        if name in declared and name not in RunKeywords.__annotations__
    }
    with claiming(), threads.limited(values["jobs"]):
        output.destination.reserve(result_types(module.FUNCTION))
        module.main(keywords, output)


def _value(option: Option, typed: Any) -> Any:
    """To the library, a plain string would be a document."""
    if not option.names_files:
        return typed
    if not typed:
        return None
    return FileName(typed) if isinstance(typed, str) else list(map(FileName, typed))


def _for_typer(parameter: inspect.Parameter, option: Option) -> inspect.Parameter:
    rule, annotation = rule_of(parameter), parameter.annotation
    annotation = get_args(annotation)[0] if rule else annotation
    simple = {annotation, *get_args(annotation)} & {bool, int, float}
    kind: Any = simple.pop() if simple else str
    metavar = option.metavar or {bool: None, str: "NAME"}.get(kind, "N")
    help_text, completion = option.help, None
    is_repeatable = option.is_repeatable or (metavar or "").endswith("...")
    if isinstance(rule, OneOf):
        names, is_repeatable = list(rule.names), rule.several
        lead = "One or more, with commas between, of" if rule.several else "One of"
        help_text, completion = f"{help_text} {lead}: {', '.join(names)}.", lambda: names
    if isinstance(option, Argument):
        described = typer.Argument(metavar=metavar, help=help_text, show_default=False)
    else:
        flags = [*filter(None, [option.short]), flag_of(parameter.name)]
        described = typer.Option(*flags, metavar=metavar, help=help_text, autocompletion=completion)
    is_optional = (metavar or "").startswith("[") or not isinstance(option, Argument)
    default = None if parameter.default is parameter.empty and is_optional else parameter.default
    kind = list[kind] if is_repeatable else kind
    return inspect.Parameter(
        parameter.name,
        parameter.KEYWORD_ONLY,
        default=default,
        annotation=Annotated[kind | None if default is None else kind, described],
    )


def _show_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"semtools {__version__}")
        raise typer.Exit


_VERSION = inspect.Parameter(
    "version",
    inspect.Parameter.KEYWORD_ONLY,
    default=False,
    annotation=Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ],
)


def _help_text(module: ModuleType) -> str:
    """The docstring. typer leaves a paragraph unwrapped if a backspace stands before it."""
    paragraphs = (inspect.getdoc(module) or "").split("\n\n")
    return "\n\n".join(f"\b\n{text}" if "\n  " in text else text for text in paragraphs)
