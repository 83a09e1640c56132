"""Describes all that this version offers to programs, as JSON that a later version can be held against."""

import asyncio
import hashlib
import importlib
import inspect
import typing

import typer
from pydantic import BaseModel, PydanticUserError, TypeAdapter

import turnkeep
from turnkeep import cli
from turnkeep.api import app as api
from turnkeep.client.calls import operation
from turnkeep.mcp import server
from turnkeep_infra.postgres.migrate import MIGRATIONS
from turnkeep_schemas.settings import Settings
from turnkeep_services.core.runtime import Runtime


def describe_offers():
    return {
        "openapi": api.create(Runtime(Settings())).openapi(),
        "commands": dict(_describe_commands(typer.main.get_command(cli.app), "turnkeep")),
        "mcp_tools": _describe_tools(),
        "celery": _describe_celery(),
        "settings": _describe_settings(),
        "exports": {name: _describe_class(getattr(turnkeep, name)) for name in turnkeep.__all__},
        "reply_types": {f"{model.__module__}.{model.__name__}": _describe_class(model) for model in find_reply_types()},
        "migrations": {file.name: hashlib.sha256(file.read_bytes()).hexdigest() for file in MIGRATIONS},
    }


def _describe_commands(command, path):
    arguments, flags = [], {}
    for parameter in command.params:
        described = _describe_command_parameter(parameter)
        if parameter.param_type_name == "argument":
            arguments.append(described)
        else:
            flags |= dict.fromkeys(parameter.opts + parameter.secondary_opts, described)
    yield path, {"arguments": arguments, "flags": flags}
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from _describe_commands(subcommand, f"{path} {name}")


def _describe_command_parameter(parameter):
    rules = {"minimum": parameter.min, "maximum": parameter.max, "default": parameter.default}
    return {
        "required": parameter.required,
        "repeatable": parameter.multiple or parameter.nargs == -1,
        "schema": _schema_of(parameter.type_descriptor.annotation)
        | {keyword: value for keyword, value in rules.items() if value is not None},
    }


def _describe_tools():
    tools = asyncio.run(server.build(with_transcripts=True).list_tools())
    return {tool.name: tool.input_schema for tool in tools}


def _describe_celery():
    from turnkeep_workers.app import app

    tasks = {name: task for name, task in app.tasks.items() if name.startswith("turnkeep.")}
    return {
        "queues": sorted(app.conf.task_queues),
        "tasks": {name: _describe_function(task.run) for name, task in tasks.items()},
    }


def _describe_settings():
    schema = Settings.model_json_schema()
    # These defaults are folders of whoever runs the test.
    for field in schema["properties"].values():
        if field.get("format") == "path":
            field.pop("default", None)
    prefix = Settings.model_config["env_prefix"]
    return schema | {"properties": {f"{prefix}{name}".upper(): field for name, field in schema["properties"].items()}}


def _describe_class(cls):
    described = {"bases": [base.__name__ for base in cls.__mro__[1:] if base.__name__ in turnkeep.__all__]}
    if issubclass(cls, BaseModel):
        described["takes"] = cls.model_json_schema(by_alias=False)
        described["gives"] = cls.model_json_schema(by_alias=False, mode="serialization")
    described["members"] = {name: _describe_member(member) for name, member in _own_members(cls).items()}
    return described


def _own_members(cls):
    """The public members and the special methods that Turnkeep's classes define, without pydantic's."""
    members = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("turnkeep"):
            members |= vars(base)
    return {
        name: member
        for name, member in members.items()
        if not name.startswith(("_", "model_")) or (name.startswith("__") and inspect.isfunction(member))
    }


def _describe_member(member):
    if isinstance(member, operation):
        return _describe_operation(member)
    return _describe_function(member) if inspect.isfunction(member) else None


def _describe_operation(member):
    if not hasattr(member, "route"):
        return _describe_function(member.steps) | {"returns": _name_type(_reply_type(member))}
    route = inspect.getclosurevars(member.steps).nonlocals
    return {
        "positional": [None] * (1 + len(route["names"])),
        "keywords": route["request"].model_json_schema(by_alias=False),
        "returns": _name_type(route["reply"]),
    }


def _describe_function(function):
    """`positional` holds None for a parameter that cannot be passed by name."""
    signature = inspect.signature(function)
    positional, properties, required = [], {}, []
    for name, parameter in signature.parameters.items():
        if typing.get_origin(parameter.annotation) is typing.Unpack:
            (options,) = typing.get_args(parameter.annotation)
            properties |= {key: _schema_of(kind) for key, kind in options.__annotations__.items()}
        elif parameter.kind is parameter.POSITIONAL_ONLY:
            positional.append(None)
        elif parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
                positional.append(name)
            properties[name] = _schema_of(parameter.annotation)
            if parameter.default is parameter.empty:
                required.append(name)
            else:
                properties[name]["default"] = repr(parameter.default)
    return {
        "positional": positional,
        "keywords": {"type": "object", "properties": properties, "required": required},
        "returns": _name_type(signature.return_annotation),
    }


def _schema_of(annotation):
    """A type that JSON Schema cannot express, such as a callable, is held by its parameter's name alone."""
    try:
        return TypeAdapter(annotation).json_schema()
    except PydanticUserError:
        return {}


def _name_type(kind):
    return getattr(kind, "__name__", str(kind))


def _reply_type(member):
    if hasattr(member, "route"):
        return inspect.getclosurevars(member.steps).nonlocals["reply"]
    return typing.get_args(inspect.signature(member.steps).return_annotation)[-1]


def find_reply_types():
    """Every model that the client returns, on its own or inside another."""
    found = set()
    waiting = [_reply_type(m) for m in _own_members(turnkeep.Client).values() if isinstance(m, operation)]
    while waiting:
        kind = waiting.pop()
        waiting += typing.get_args(kind)
        if inspect.isclass(kind) and issubclass(kind, BaseModel) and kind not in found:
            found.add(kind)
            waiting += [field.annotation for field in kind.model_fields.values()]
    generic = {model.__pydantic_generic_metadata__["origin"] or model for model in found}
    return sorted(generic, key=lambda model: (model.__module__, model.__name__))


def describe_class_at(path):
    """The class that a caller would import by this dotted path, or None if there is none."""
    module, _, name = path.rpartition(".")
    try:
        return _describe_class(getattr(importlib.import_module(module), name))
    except (ImportError, AttributeError):
        return None
