"""Making a library function of one that streams its result, as the commands need it to."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, get_args

from semtools.api.keywords import Between, File, OneOf, RunKeywords, refuse_unless
from semtools.api.python_values import as_file, holds_documents, is_frame, is_matrix, table_of
from semtools.api.saving import Destination
from semtools.errors import escaped
from semtools.formats.streams.claims import claiming
from semtools.runtime import progress, threads
from semtools.table import Table

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)


class Streamed(Protocol[R_co]):
    """A result that may be read only once, and may rest on open files."""

    def collected(self) -> R_co:
        """All of it, in memory of its own."""


class _Log(progress.Listener):
    """Each note once a call, as a command has it."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def note(self, message: str) -> None:
        import logging

        if message not in self._said:
            self._said.add(message)
            logging.getLogger("semtools").warning(escaped(message))


def public(function: Callable[P, Streamed[R_co]]) -> Callable[P, R_co]:
    """The function with its keywords checked, RunKeywords heeded, and its result collected."""

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R_co:
        given: dict[str, Any] = checked(call, *args, **keywords)
        run = {name: given.pop(name, None) for name in RunKeywords.__annotations__}
        refuse_unless(run["output"], "with --output", to=run["to"])
        listener = progress.Listener() if run["quiet"] else _Log()
        with claiming(), threads.limited(run["jobs"]), progress.listening(listener):
            destination = run["output"] and _destination(call, run["output"], run["to"], given)
            with ExitStack() as files:
                result = function(**_adapted(call, given, files)).collected()  # type: ignore[call-arg]
            if destination:
                destination.write(result)
        return result

    declared = inspect.signature(function)
    [returned] = get_args(declared.return_annotation)
    call.__dict__["__signature__"] = inspect.Signature(
        list(_spelled_out(declared)), return_annotation=returned
    )
    return call


def _destination(
    function: Callable[..., Any], path: File, to: str | None, given: dict[str, Any]
) -> Destination:
    """As the command's -o. A picture's format, which shapes what is drawn, is added to `given`."""
    destination = Destination.of(path, to, result_types(function))
    if function.__name__ == "plot":
        given["format"], destination = destination.for_picture(given.get("format") or to)
    return replace(destination, is_converting=function.__name__ == "convert")


def _adapted(
    function: Callable[..., Any], given: dict[str, Any], files: ExitStack
) -> dict[str, Any]:
    """The arguments, with tables for matrices, and files for data frames other than documents."""
    parameters = inspect.signature(function).parameters

    def adapted(name: str, value: Any) -> Any:
        types = get_args(parameters[name].annotation)
        if Table in types and is_matrix(value):
            return table_of(value)
        if not is_frame(value):
            return value
        may_be_table = Table in types and not given.get("text_field")
        takes_documents = Iterable[object] in types and name != "labels"
        is_documents = takes_documents and (not may_be_table or holds_documents(value))
        return value if is_documents else as_file(value, files)

    return {name: adapted(name, value) for name, value in given.items()}


def result_types(function: Callable[..., Any]) -> tuple[type, ...]:
    """What a public function may return."""
    returned = inspect.signature(function).return_annotation
    return get_args(returned) or (returned,)


def checked(function: Callable[..., Any], /, *args: Any, **keywords: Any) -> dict[str, Any]:
    """The arguments of a call by name, if each keeps the rule in its annotation."""
    signature = inspect.signature(function)
    arguments = signature.bind(*args, **keywords).arguments
    for name, value in arguments.items():
        if value is not None and (rule := rule_of(signature.parameters[name])):
            rule.check(name, value)
    return arguments


def rule_of(parameter: inspect.Parameter) -> Between | OneOf | None:
    return getattr(parameter.annotation, "__metadata__", [None])[0]


def _spelled_out(signature: inspect.Signature) -> Iterator[inspect.Parameter]:
    """The parameters, with one for each key of `**keywords: Unpack[...]`."""
    for parameter in signature.parameters.values():
        if parameter.kind is not parameter.VAR_KEYWORD:
            yield parameter
            continue
        for name, annotation in get_args(parameter.annotation)[0].__annotations__.items():
            default = False if annotation is bool else None
            yield inspect.Parameter(
                name, parameter.KEYWORD_ONLY, default=default, annotation=annotation
            )


def streamed(function: Callable[..., object], keywords: dict[str, Any]) -> Any:
    """The result of a public function before it is collected, to be written as it comes."""
    return inspect.unwrap(function)(**keywords)
