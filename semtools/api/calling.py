"""Making a library function of one that streams its result, as the commands need it to."""

import inspect
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any, ParamSpec, Protocol, TypeVar, get_args

from semtools.api.keywords import Between, OneOf, RunKeywords
from semtools.api.saving import Destination
from semtools.errors import escaped
from semtools.formats.streams.claims import claiming
from semtools.runtime import progress, threads

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)


class Streamed(Protocol[R_co]):
    """A result that may be read only once, and may rest on open files."""

    def collected(self) -> R_co:
        """All of it, in memory of its own."""


class _Log(progress.Listener):
    def note(self, message: str) -> None:
        import logging

        logging.getLogger("semtools").warning(escaped(message))


def public(function: Callable[P, Streamed[R_co]]) -> Callable[P, R_co]:
    """The function with its keywords checked, RunKeywords heeded, and its result collected."""

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> R_co:
        run: dict[str, Any] = checked(call, *args, **keywords)
        for name in RunKeywords.__annotations__:
            keywords.pop(name, None)
        output = run.get("output")
        listener = progress.Listener() if run.get("quiet") else _Log()
        with claiming(), threads.limited(run.get("jobs")), progress.listening(listener):
            destination = output and Destination.of(output, run.get("to"), result_types(call))
            result = function(*args, **keywords).collected()
            if destination:
                destination.write(result)
        return result

    declared = inspect.signature(function)
    [returned] = get_args(declared.return_annotation)
    call.__dict__["__signature__"] = inspect.Signature(
        list(_spelled_out(declared)), return_annotation=returned
    )
    return call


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
