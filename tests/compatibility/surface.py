"""The public surface that programs may rely on. To record it at a release: python surface.py > surface.json"""

import dataclasses
import inspect
import json
from importlib import import_module
from typing import Literal, get_args, get_origin, get_type_hints

from typer.main import get_command

import learngraph
from learngraph.app.cli import app
from learngraph.app.http.service import create_app
from learngraph.etl.sample import write_sample
from learngraph.ontology.tables import TABLES

RESULT_TYPES = {
    "cypher.status": ["CourseStatus", "LoadStatus", "ModelStatus"],
    "evaluate.findings": ["Finding", "Report"],
    "evaluate.job": ["Evaluation"],
    "evaluate.retrieval.job": ["Retrieval"],
    "recommend.gcn.advice": ["ExerciseMastery", "PointMastery", "Practice", "PathStep"],
    "recommend.overview.results": [
        "Class",
        "Week",
        "Progress",
        "Concept",
        "Standing",
        "Profile",
        "StylePoint",
        "Overview",
    ],
}
"""Calls return these, so their fields are public. Their modules are not, and are not recorded."""
PROSE_KEYS = "description", "summary", "title", "version"


def describe_command(command):
    if hasattr(command, "commands"):
        return describe_parameters(command) | {
            name: describe_command(child) for name, child in command.commands.items()
        }
    return describe_parameters(command)


def find_choices(annotation):
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [
        choice
        for argument in get_args(getattr(annotation, "__value__", annotation))
        for choice in find_choices(argument)
    ]


def describe_parameters(command):
    annotations = get_type_hints(inspect.unwrap(command.callback)) if command.callback else {}

    def describe(parameter):
        is_repeatable = parameter.multiple or parameter.nargs == -1
        choices = dict.fromkeys(find_choices(annotations.get(parameter.name)), True)
        return {
            "default": repr(parameter.default),
            "flag": getattr(parameter, "is_flag", False),
            "choices": choices,
        } | ({"repeatable": True} if is_repeatable else {})

    options = [parameter for parameter in command.params if parameter.opts[0].startswith("-")]
    return {
        "arguments": [describe(parameter) for parameter in command.params if parameter not in options],
        "options": {name: describe(option) for option in options for name in option.opts},
        "required": sum(parameter.required for parameter in command.params),
    }


def describe_function(function):
    parameters = inspect.signature(function).parameters.values()
    variadic = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
    return {
        "positional": ["*" if p.kind in variadic else p.name for p in parameters if p.kind <= p.VAR_POSITIONAL],
        "defaults": {p.name: repr(p.default) for p in parameters if p.default is not p.empty},
        "required": [p.name for p in parameters if p.default is p.empty and p.kind not in variadic],
    }


def describe_class(cls):
    if issubclass(cls, Exception):
        return {"bases": dict.fromkeys((base.__name__ for base in cls.__mro__), True)}
    if cls is learngraph.Learngraph:
        methods = inspect.getmembers(cls, inspect.isfunction)
        return {name: describe_function(method) for name, method in methods if not name.startswith("_")}
    properties = inspect.getmembers(cls, lambda member: isinstance(member, property))
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else cls._fields
    attributes = [*fields, *(name for name, _ in properties if not name.startswith("_"))]
    return {"fields": fields, "attributes": dict.fromkeys(attributes, True)}


def remove_prose(document, are_keys_names=False):
    """Return an OpenAPI document without its explanations. The keys under `properties` are field names, and stay."""
    if isinstance(document, list):
        return [remove_prose(item) for item in document]
    if not isinstance(document, dict):
        return document
    if isinstance(document.get("parameters"), list):
        document = document | {"parameters": {parameter["name"]: parameter for parameter in document["parameters"]}}
    return {
        key: remove_prose(value, key in ("properties", "parameters") and not are_keys_names)
        for key, value in document.items()
        if are_keys_names or key not in PROSE_KEYS
    }


def describe_surface():
    names = {name: getattr(learngraph, name) for name in learngraph.__all__} | {"write_sample": write_sample}
    for module, classes in RESULT_TYPES.items():
        names |= {name: getattr(import_module(f"learngraph.{module}"), name) for name in classes}
    surface = {
        "commands": describe_command(get_command(app)),
        "python": {
            name: (describe_class if inspect.isclass(value) else describe_function)(value)
            for name, value in names.items()
        },
        "tables": {
            name: {"required": list(table.required), "optional": dict.fromkeys(table.optional, True)}
            for name, table in TABLES.items()
        },
        "openapi": remove_prose(create_app(learngraph.connect(), "token").openapi()),
    }
    return json.loads(json.dumps(surface))


def find_breaks(recorded, current, path=""):
    """Yield what `current` lacks or changes. Keys and trailing items may be added, except to what is `required`."""
    if isinstance(recorded, dict) and isinstance(current, dict):
        for key, value in recorded.items():
            yield from (
                find_breaks(value, current[key], f"{path}/{key}") if key in current else [f"{path}/{key} is gone"]
            )
    elif isinstance(recorded, list) and isinstance(current, list) and not path.endswith("/required"):
        yield from find_breaks(dict(enumerate(recorded)), dict(enumerate(current)), path)
    elif recorded != current:
        yield f"{path} was {recorded!r} and is {current!r}"


if __name__ == "__main__":
    print(json.dumps(describe_surface(), indent=1, sort_keys=True))
