"""For each kind of offer, the ways in which today's version breaks a released one. Additions are no break."""

from tests.promises.json_schemas import Schema, input_breaks, output_breaks


def _compare_named(old, new, compare, place=""):
    for name, before in old.items():
        if name in new:
            yield from compare(before, new[name], f"{place}{name}")
        else:
            yield f"{place}{name}: is gone"


def _schema_breaks(old, new, place):
    return input_breaks(Schema.standalone(old), Schema.standalone(new), place)


def openapi_breaks(old, new):
    def routes(document):
        paths = document["paths"].items()
        return {f"{method.upper()} {path}": route for path, methods in paths for method, route in methods.items()}

    def compare(before, after, place):
        if before["operationId"] != after["operationId"]:
            yield f"{place}: has another operation id"
        yield from input_breaks(Schema(_request_of(before), old), Schema(_request_of(after), new), place)
        yield from output_breaks(Schema(_replies_of(before), old), Schema(_replies_of(after), new), place)

    return _compare_named(routes(old), routes(new), compare)


def _request_of(route):
    """A route's parameters and body, as the fields of one object."""
    fields = {f"{item['in']} {item['name']}": item for item in route.get("parameters", ())}
    body = route.get("requestBody", {})
    for media_type, content in body.get("content", {}).items():
        fields[media_type] = content | {"required": body.get("required")}
    return {
        "properties": {name: field.get("schema", {}) for name, field in fields.items()},
        "required": [name for name, field in fields.items() if field.get("required")],
    }


def _replies_of(route):
    replies = {}
    for status, reply in route["responses"].items():
        replies[status] = {}
        for media_type, content in reply.get("content", {}).items():
            replies[f"{status} {media_type}"] = content.get("schema", {})
    return {"properties": replies}


def command_breaks(old, new):
    def compare_parameter(before, after, place):
        if after["required"] and not before["required"]:
            yield f"{place}: is now required"
        if before["repeatable"] and not after["repeatable"]:
            yield f"{place}: can no longer be repeated"
        # A parameter that can now be repeated still takes one value.
        has_become_repeatable = after["repeatable"] and not before["repeatable"]
        schema = after["schema"].get("items", after["schema"]) if has_become_repeatable else after["schema"]
        yield from _schema_breaks(before["schema"], schema, place)

    def parameters(command):
        return {f"argument {number}": item for number, item in enumerate(command["arguments"], 1)} | command["flags"]

    def compare(before, after, place):
        yield from _compare_named(parameters(before), parameters(after), compare_parameter, f"{place} ")
        for name, parameter in parameters(after).items():
            if parameter["required"] and name not in parameters(before):
                yield f"{place} {name}: is now required"

    return _compare_named(old, new, compare)


def tool_breaks(old, new):
    return _compare_named(old, new, _schema_breaks)


def celery_breaks(old, new):
    for queue in set(old["queues"]) - set(new["queues"]):
        yield f"the queue {queue}: is gone"
    yield from _compare_named(old["tasks"], new["tasks"], _function_breaks)


def settings_breaks(old, new):
    return _schema_breaks(old, new, "settings")


def class_breaks(old, new):
    def compare(before, after, place):
        for base in set(before["bases"]) - set(after["bases"]):
            yield f"{place}: is no longer a {base}"
        if "takes" in before:
            yield from _schema_breaks(before["takes"], after["takes"], place)
            yield from output_breaks(Schema.standalone(before["gives"]), Schema.standalone(after["gives"]), place)
        yield from _compare_named(before["members"], after["members"], _function_breaks, f"{place}.")

    return _compare_named(old, new, compare)


def _function_breaks(old, new, place):
    if old is None:
        return
    if new is None:
        yield f"{place}: can no longer be called"
        return
    unnamed = [function["positional"].count(None) for function in (old, new)]
    named = old["positional"][unnamed[0] :]
    if unnamed[0] != unnamed[1] or new["positional"][unnamed[0] : len(old["positional"])] != named:
        yield f"{place}: takes other arguments by position"
    if old["returns"] != new["returns"]:
        yield f"{place}: returns {new['returns']}, not {old['returns']}"
    yield from _schema_breaks(old["keywords"], new["keywords"], place)


def migration_breaks(old, new):
    def compare(before, after, place):
        if before != after:
            yield f"{place}: was edited after its release"

    yield from _compare_named(old, new, compare)
    for name in new.keys() - old.keys():
        if name < max(old):
            yield f"{name}: sorts before a released migration"


FINDERS = {
    "openapi": openapi_breaks,
    "commands": command_breaks,
    "mcp_tools": tool_breaks,
    "celery": celery_breaks,
    "settings": settings_breaks,
    "exports": class_breaks,
    "reply_types": class_breaks,
    "migrations": migration_breaks,
}
