"""Describes the installed mnema's interface, and finds where it breaks the released one.

A description maps an owner (a command, a tool, a class or a function) to its members (flags,
arguments, fields), and each member to its facts. An owner's own facts are under `ITSELF`.
"""

import asyncio
import inspect
import re
from importlib import import_module

import click

from mnema.cli import cli
from mnema.server import build

ITSELF = "."
PUBLIC_MODULES = ("mnema", "mnema.plugin", "mnema.testing")
DIALECTS = ("anthropic", "gemini", "openai_chat", "openai_responses")
# A plugin is handed only the moments that it answers, so a new one in the union breaks none.
LATER_MOMENTS = r" \| (?:\w+\.)*(?:AfterRead|CommandFailed|SubagentTasked)\b"


def breaks(released, current):
    """Each way in which `current` would fail a caller of `released`."""
    for owner, members in released.items():
        if owner not in current:
            yield f"{owner} is gone"
            continue
        for name, facts in members.items():
            if name in current[owner]:
                for change in _changes(facts, current[owner][name]):
                    yield f"{owner} {name}: {change}"
            else:
                yield f"{owner} {name} is gone"
        for name, facts in current[owner].items():
            is_new = name not in members and facts.get("spelling_of") not in members
            if is_new and facts.get("required"):
                yield f"{owner} {name} is new and required"


def _changes(old, new):
    for fact in sorted({*old, *new}):
        before, after = old.get(fact), new.get(fact)
        if fact == "required":
            broken = after and not before
        elif fact == "default":
            broken = before != after and not old.get("required")
        elif fact == "choices":
            broken = after and not (before and set(before) <= set(after))
        elif fact == "accepts":
            broken = before and after and not set(before) <= set(after)
        else:
            broken = fact in old and before != after
        if broken:
            yield f"{fact} was {before!r}, and is {after!r}"


def commands():
    """Every command, with its arguments by position and its flags by each spelling."""
    return dict(_command(click.Context(cli, info_name="mnema")))


def _command(context):
    command = context.command
    is_group = isinstance(command, click.Group)
    members = {ITSELF: {"runs": True}} if is_group and command.invoke_without_command else {}
    arguments = [param for param in command.params if isinstance(param, click.Argument)]
    for position, argument in enumerate(arguments, 1):
        members[f"argument {position}"] = _click_parameter(argument)
    for option in command.params:
        if isinstance(option, click.Option):
            for spelling in option.opts + option.secondary_opts:
                other = {"spelling_of": option.opts[0]} if spelling != option.opts[0] else {}
                members[spelling] = _click_parameter(option) | other
    yield context.command_path, members
    if is_group:
        for name in command.list_commands(context):
            yield from _command(click.Context(command.get_command(context, name), context, name))


def _click_parameter(param):
    info = param.to_info_dict()
    choices = [str(choice) for choice in info["type"].get("choices", ())]
    if info.get("is_flag"):
        takes = "nothing"
    elif info.get("flag_value"):
        takes = "text or nothing"
    elif isinstance(param.type, click.types.IntParamType):
        takes = "integer"
    else:
        takes = "text"
    return _present(
        takes=takes,
        required=param.required,
        multiple=param.multiple or param.nargs == -1,
        choices=choices,
        default=info["default"],
    )


def tools():
    """Every MCP tool, with its arguments and its read-only hint."""
    described = {}
    for tool in asyncio.run(build(".").list_tools()):
        members = described[tool.name] = {ITSELF: {"read_only": tool.annotations.read_only_hint}}
        for name, schema in tool.input_schema["properties"].items():
            members[name] = _present(
                type=schema.get("type"),
                items=schema.get("items", {}).get("type"),
                required=name in tool.input_schema.get("required", ()),
                choices=schema.get("enum"),
            )
    return described


def python_api():
    """Everything that the public modules' `__all__`s name, and the stand-in's dialects."""
    described = {}
    for module in map(import_module, PUBLIC_MODULES):
        for name in module.__all__:
            described |= _value(f"{module.__name__}.{name}", getattr(module, name))
    for dialect in DIALECTS:
        module = import_module(f"mnema.testing.dialects.{dialect}")
        for function in (module.read, module.write):
            described[f"{module.__name__}.{function.__name__}()"] = signature(function)
    return described


def _value(path, value):
    if inspect.isclass(value):
        return _class(path, value)
    if inspect.isroutine(value):
        return {f"{path}()": signature(value)}
    return {path: {}}


def _class(path, cls):
    members = {}
    for base in (tuple, Exception):
        if issubclass(cls, base):
            members[ITSELF] = {"base": base.__name__}
    described = {path: members}
    if not issubclass(cls, Exception) and not getattr(cls, "_is_protocol", False):
        described[f"{path}()"] = signature(cls)
    own_classes = [base for base in reversed(cls.__mro__) if base.__module__.startswith("mnema")]
    for base in own_classes:
        if inspect.isfunction(constructor := vars(base).get("__init__")):
            members |= {name: {} for name in _assigned(constructor)}
        for name, annotation in inspect.get_annotations(base).items():
            members[name] = {"type": _type(annotation)}
        for name, value in vars(base).items():
            if name[0] == "_" and name not in ("__enter__", "__exit__"):
                continue
            if inspect.isfunction(value) or isinstance(value, classmethod | staticmethod):
                described[f"{path}.{name}()"] = signature(getattr(cls, name))
            elif isinstance(value, str | int | tuple | None):
                members.setdefault(name, {})["value"] = repr(value)
            else:
                members.setdefault(name, {})
    for name in [name for name in members if name[0] == "_"]:
        del members[name]
    return described


def _assigned(constructor):
    try:
        source = inspect.getsource(constructor)
    except OSError:
        return []
    targets = re.findall(r"^\s*(self\.[^=(\n]*)=", source, re.MULTILINE)
    return re.findall(r"self\.(\w+)", " ".join(targets))


def signature(function):
    """A callable's parameters, in order and with their defaults, and what it returns."""
    found = inspect.signature(function)
    members = {}
    if inspect.isroutine(function) and (returns := _type(found.return_annotation)):
        members[ITSELF] = {"returns": returns}
    parameters = [param for param in found.parameters.values() if param.name != "self"]
    for position, param in enumerate(parameters, 1):
        if param.kind in (param.VAR_POSITIONAL, param.VAR_KEYWORD):
            members["*" if param.kind is param.VAR_POSITIONAL else "**"] = {}
            continue
        accepts = _type(param.annotation)
        members[param.name] = _present(
            position=param.kind is not param.KEYWORD_ONLY and position,
            accepts=accepts and _alternatives(accepts),
            required=param.default is param.empty,
            default=param.default is not param.empty and _default(param.default),
        )
    return members


def _alternatives(union):
    """The members of `A | list[B | C]`."""
    members = []
    for part in union.split(" | "):
        if members and members[-1].count("[") > members[-1].count("]"):
            members[-1] += f" | {part}"
        else:
            members.append(part)
    return members


def _default(value):
    return value.__name__ if inspect.isroutine(value) else re.sub(r" at 0x\w+", "", repr(value))


def _type(annotation):
    """An annotation without its module names, which are private. Empty if there is none to pin."""
    if annotation is inspect.Signature.empty:
        return ""
    written = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    written = re.sub(LATER_MOMENTS, "", written)
    has_type_variable = "~" in written
    return "" if has_type_variable else re.sub(r"(\w+\.)+(?=\w)", "", written)


def _present(**facts):
    return {fact: value for fact, value in facts.items() if value}
