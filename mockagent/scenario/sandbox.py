"""What a template expression may do.

Jinja's sandbox keeps an expression away from Python's internals. It does not bound time or memory,
so the filters, methods and operators here are an allow-list, and those that grow a value are checked.
"""

import re
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from functools import cache
from typing import Any

import jinja2
import msgspec
from jinja2 import nodes
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from mockagent.limits import MIB
from mockagent.scenario import fake, patterns
from mockagent.scenario.budget import Budget
from mockagent.scenario.errors import TemplateError, suggest

Expression = Callable[[Mapping[str, Any]], Any]

VARIABLES = {
    "input": ("text", "data", "parts", "messageId", "metadata"),
    "task": ("id", "contextId"),
    "base": ("url", "host", "port", "grpc", "otherUrl"),
    "context": ("id", "turn"),
    "call": ("id", "method", "params", "headers", "query"),
    # These have any names.
    "fake": (),
    "memory": (),
    "match": (),
}
FILTERS = (
    *("abs", "capitalize", "count", "d", "default", "first", "float", "int", "join", "last", "length"),
    *("list", "lower", "max", "min", "replace", "reverse", "round", "sort", "string", "title", "tojson"),
    *("trim", "truncate", "upper", "urlencode", "wordcount"),
)
METHODS = (
    *("capitalize", "endswith", "get", "isoformat", "lower", "lstrip", "rstrip", "split", "splitlines"),
    *("startswith", "strip", "title", "upper"),
)
_LONGEST_EXPRESSION = 200
_LARGEST_NUMBER_BITS = 4096


def room(scope: Mapping[str, Any]) -> int:
    """How much a template may produce: a fixed amount, and enough to quote the input."""
    return MIB + 2 * len(scope["input"]["text"])


def fit(room_left: int) -> None:
    if room_left < 0:
        raise TemplateError("a template produced more than 1 MiB. Make it shorter")


def _encode_other(value: Any) -> Any:
    if isinstance(value, str | jinja2.Undefined):
        return str(value)
    raise TemplateError("a template gave a function or an object. Call it, as in {{ fake.name() }}")


as_json = msgspec.json.Encoder(enc_hook=_encode_other).encode


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    plain = msgspec.to_builtins(value, enc_hook=_encode_other)
    if plain is None:
        return ""
    if isinstance(plain, str):
        return plain
    return as_json(plain).decode()


def _join(items: Any, separator: str = "") -> str:
    texts = [as_text(item) for item in items]
    fit(MIB - len(separator) * len(texts))
    return separator.join(texts)


def _replace(text: Any, old: str, new: str, count: int = -1) -> str:
    original = as_text(text)
    growth = original.count(old) * (len(new) - len(old))
    fit(MIB - growth)
    return original.replace(old, new, count)


def _tojson(value: Any) -> str:
    encoded = as_json(value)
    fit(MIB - encoded.count(b"\\"))  # escaping again and again doubles the backslashes
    return encoded.decode()


class _Evaluation:
    """What one expression may still spend."""

    def __init__(self, scope: Mapping[str, Any]) -> None:
        self.budget: Budget = scope["budget"]
        self.room = 4 * room(scope)


_evaluation: ContextVar[_Evaluation] = ContextVar("evaluation")


def _timed(value: Any) -> Any:
    _evaluation.get().budget.check()
    return value


def _weighed(value: Any) -> Any:
    """Each piece of a text, list or mapping is weighed before the whole is built."""
    evaluation = _evaluation.get()
    evaluation.room -= fake.weight(value, evaluation.room)
    fit(evaluation.room)
    return _timed(value)


def _trim(text: Any, chars: str | None = None) -> str:
    if chars:
        chars = "".join(set(chars))
    return str(text).strip(chars)


def _on_numbers(test: Any) -> Callable[..., bool]:
    """These tests use %, which on text would format it to any width."""
    return lambda value, *others: not isinstance(value, str) and test(value, *others)


def _bits_of_result(operator: str, left: int, right: int) -> int:
    if operator == "**":
        return left.bit_length() * right
    return left.bit_length() + right.bit_length()


def _repeated_length(repeated: Any, times: Any) -> int:
    length = max(len(as_text(repeated)), 1)
    return length * int(times)


def _formatted_length(form: str, arguments: str) -> int:
    """At most how much `form.format` adds, given its arguments as JSON."""
    with_widths = form
    if re.search(r"\{[^{}]*\{", form):  # fields nest, so an argument can be a width
        if re.search(r"\}\d*\{[^{}]*\}\d*\}|\d\{[^{}]*\}\d*\}|\}\d+\}", form):
            raise TemplateError("a format's width cannot be put together from pieces")
        with_widths += arguments
    widths = [int(digits[:12]) for digits in re.findall(r"\d+", with_widths)]
    widest = max(widths, default=0)
    return form.count("{") * (len(arguments) + widest)


class _Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset({"*", "**", "%"})

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if isinstance(left, int | float) and isinstance(right, int | float):
            if _bits_of_result(operator, int(left), int(right)) > _LARGEST_NUMBER_BITS:
                raise TemplateError("the number is too large")
        elif operator == "*" and isinstance(left, int):
            fit(MIB - _repeated_length(right, times=left))
        elif operator == "*":
            fit(MIB - _repeated_length(left, times=right))
        else:
            raise TemplateError(f"{operator} works on numbers only. Join text with ~")
        return super().call_binop(context, operator, left, right)

    def getattr(self, obj: Any, attribute: str) -> Any:
        # A key comes before a method, so that `input.data.items` is the client's field.
        if isinstance(obj, dict) and (attribute in obj or attribute not in METHODS):
            return obj.get(attribute, self.undefined())
        if isinstance(obj, fake.Fake):
            return obj.generator(attribute, _evaluation.get().budget.check)
        return super().getattr(obj, attribute)

    def getitem(self, obj: Any, argument: Any) -> Any:
        if isinstance(obj, patterns.Match) and isinstance(argument, int):
            argument = str(argument)
        return super().getitem(obj, argument)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        """Jinja hands out a text's `format` before it asks whether that is safe."""
        real = super().wrap_str_format(value)
        if real is None:
            return None

        def bounded(*args: Any, **kwargs: Any) -> str:
            arguments = as_json([args, kwargs]).decode()
            fit(MIB - _formatted_length(value.__self__, arguments))
            return real(*args, **kwargs)

        return bounded

    def call(self, context: Context, obj: Any, /, *args: Any, **kwargs: Any) -> Any:
        if getattr(obj, "__name__", "").endswith("strip") and args and isinstance(args[0], str):
            args = ("".join(set(args[0])),)  # or the time is the product of the two lengths
        return super().call(context, obj, *args, **kwargs)

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        allowed = attr in METHODS or isinstance(value, int | str)
        return allowed and super().is_safe_attribute(obj, attr, value)


@cache
def _environment() -> _Sandbox:
    environment = _Sandbox(
        undefined=jinja2.ChainableUndefined,
        keep_trailing_newline=True,
        comment_start_string="\0{#",
        optimized=False,
    )
    environment.globals.clear()
    environment.filters = {name: environment.filters[name] for name in FILTERS}
    environment.filters.update(
        join=_join,
        replace=_replace,
        tojson=_tojson,
        string=as_text,
        trim=_trim,
        _timed=_timed,
        _weighed=_weighed,
    )
    environment.filters["round"] = lambda value, precision=0: round(float(value), precision)
    for name in ("odd", "even", "divisibleby"):
        environment.tests[name] = _on_numbers(environment.tests[name])
    return environment


def compile_template(text: str) -> list[str | Expression]:
    """A template's literal text and expressions, in order. Raises TemplateError."""
    try:
        body = _environment().parse(text).body
        if not all(isinstance(node, nodes.Output) for node in body):
            raise TemplateError("{% statements %} are not allowed. A template has {{ expressions }} only")
        pieces: list[str | Expression] = []
        for output in body:
            for node in output.iter_child_nodes():
                if isinstance(node, nodes.TemplateData):
                    pieces.append(node.data)
                else:
                    pieces.append(_expression(node))
        return pieces
    except jinja2.TemplateError as error:
        raise TemplateError(f"bad template: {error.message}. For a literal {{{{, write {{{{ '{{{{' }}}}") from None
    except (RecursionError, SyntaxError):
        raise TemplateError("bad template: the expression nests too deeply") from None


class _Metered(NodeTransformer):
    """Gives a copy of an expression with the checks of time and size put in."""

    def generic_visit(self, node: nodes.Node, *args: Any, **kwargs: Any) -> nodes.Node:
        is_built = isinstance(node, nodes.Concat | nodes.Add | nodes.List | nodes.Tuple | nodes.Pair)

        def visit(child: Any) -> Any:
            if isinstance(child, list):
                return [visit(each) for each in child]
            if not isinstance(child, nodes.Node):
                return child
            child = self.visit(child)
            if is_built:
                return _through_filter(child, "_weighed")
            if isinstance(child, nodes.Filter | nodes.Call | nodes.Mul):
                return _through_filter(child, "_timed")
            return child

        fields = [visit(value) for _, value in node.iter_fields()]
        return type(node)(*fields, lineno=1)


def _through_filter(node: nodes.Node, name: str) -> nodes.Filter:
    return nodes.Filter(node, name, [], [], None, None, lineno=1)


def _expression(node: nodes.Node) -> Expression:
    all_nodes = [node, *node.find_all(nodes.Node)]
    if len(all_nodes) > _LONGEST_EXPRESSION:
        raise TemplateError("bad template: the expression is too long. Split it")
    for inner in all_nodes:
        _validate(inner)
    match node:  # the two commonest forms need no compiling
        case nodes.Const(value=constant):
            return lambda scope: constant
        case nodes.Getattr(node=nodes.Name(name=name), attr=attribute) if VARIABLES[name]:
            return lambda scope: scope[name][attribute]

    @cache  # on first use, because compiling takes ten times as long as validating
    def compiled() -> Callable[[Mapping[str, Any]], Any]:
        assignment = nodes.Assign(nodes.Name("result", "store"), _Metered().visit(node), lineno=1)
        template = _environment().from_string(nodes.Template([assignment], lineno=1))
        return jinja2.environment.TemplateExpression(template, undefined_to_none=False)

    def evaluate(scope: Mapping[str, Any]) -> Any:
        evaluation = _Evaluation(scope)
        _evaluation.set(evaluation)
        evaluation.budget.start()
        try:
            result: Any = _timed(compiled()(scope))
            if hasattr(type(result), "__next__"):
                return list(result)
            return result
        except TemplateError:
            raise
        except Exception as error:  # whatever the author's expression does with the client's values
            raise TemplateError(f"a template failed with {type(error).__name__}: {error}") from None

    return evaluate


def _validate(node: nodes.Node) -> None:
    match node:
        case nodes.Name(name=name) if name not in VARIABLES:
            raise TemplateError(f'unknown template variable "{name}". {suggest(name, VARIABLES)}')
        case nodes.Filter(name=name) if name not in FILTERS:
            raise TemplateError(f'the filter "{name}" is not offered. {suggest(name, FILTERS)}')
        case nodes.Test(name=name) if name not in _environment().tests:
            raise TemplateError(f'the test "{name}" is not offered. {suggest(name, _environment().tests)}')
        case nodes.Getattr(attr=attribute) if attribute.startswith("__"):
            raise TemplateError(f'a template cannot read "{attribute}"')
        case nodes.Getattr(node=nodes.Name(name="fake"), attr=attribute):
            if attribute not in fake.generators():
                hint = ""
                if len(attribute) > 2:
                    hint = suggest(attribute, fake.generators())
                raise TemplateError(f'"fake.{attribute}" is not offered. {hint[:200]}')
        case nodes.Getattr(node=nodes.Name(name=name), attr=attribute) if VARIABLES.get(name):
            if attribute not in VARIABLES[name]:
                raise TemplateError(f'unknown "{name}.{attribute}". {suggest(attribute, VARIABLES[name])}')
        case nodes.Call(node=nodes.Getattr(node=owner, attr=attribute)) if attribute not in METHODS:
            if not (isinstance(owner, nodes.Name) and owner.name == "fake"):
                raise TemplateError(f'the method "{attribute}" is not offered. {suggest(attribute, METHODS)}')
