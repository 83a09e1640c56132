"""Finds what a newer JSON Schema takes away from a program that was written against an older one."""

from dataclasses import dataclass

_LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_ANYTHING = {}


@dataclass(frozen=True)
class Schema:
    """A schema, with the document in which its `$ref`s are looked up."""

    body: dict
    document: dict

    @classmethod
    def standalone(cls, body):
        return cls(body, body)

    def part(self, body):
        if not isinstance(body, dict):
            body = _ANYTHING
        return Schema(body, body if "$defs" in body else self.document)

    def alternatives(self):
        """The plain schemas of which a value must fit one."""
        if "$ref" in self.body:
            target = self.document
            for step in self.body["$ref"].split("/")[1:]:
                target = target[step]
            return self.part(target).alternatives()
        if choices := self.body.get("anyOf") or self.body.get("oneOf"):
            return [plain for choice in choices for plain in self.part(choice).alternatives()]
        return [self]

    @property
    def type(self):
        return self.body.get("type", "anything")

    @property
    def allowed_values(self):
        return [self.body["const"]] if "const" in self.body else self.body.get("enum")

    def includes_type(self, other):
        return self.type in (other.type, "anything") or (self.type, other.type) == ("number", "integer")


def input_breaks(old, new, place, seen=frozenset()):
    """What a caller could send before and cannot now, or would now get another default for."""
    if "default" in old.body and old.body["default"] != new.body.get("default"):
        yield f"{place}: the default {old.body['default']!r} has changed"
    for before in old.alternatives():
        if id(before.body) in seen:
            continue
        candidates = [after for after in new.alternatives() if after.includes_type(before)]
        outcomes = [list(_narrowings(before, after, place, seen | {id(before.body)})) for after in candidates]
        yield from min(outcomes, key=len, default=[f"{place}: no longer takes {before.type}"])


def _narrowings(old, new, place, seen):
    if new.body == _ANYTHING:
        return
    if new.allowed_values is not None:
        for value in old.allowed_values or ["any value"]:
            if value not in new.allowed_values:
                yield f"{place}: no longer takes {value!r}"
    for bound in _LOWER_BOUNDS:
        if new.body.get(bound, -float("inf")) > old.body.get(bound, -float("inf")):
            yield f"{place}: {bound} is higher"
    for bound in _UPPER_BOUNDS:
        if new.body.get(bound, float("inf")) < old.body.get(bound, float("inf")):
            yield f"{place}: {bound} is lower"
    for rule in ("pattern", "format"):
        if new.body.get(rule) not in (None, old.body.get(rule)):
            yield f"{place}: has a new {rule}"
    for name in set(new.body.get("required", ())) - set(old.body.get("required", ())):
        yield f"{place}.{name}: is now required"
    if new.body.get("additionalProperties") is False and old.body.get("additionalProperties") is not False:
        yield f"{place}: now refuses unknown fields"
    yield from _compare_parts(old, new, place, seen, input_breaks)


def output_breaks(old, new, place, seen=frozenset()):
    """What a caller could read before and cannot count on now. New fields and new enum values break nothing."""
    for after in new.alternatives():
        if id(after.body) in seen:
            continue
        candidates = [before for before in old.alternatives() if before.includes_type(after)]
        outcomes = [list(_losses(before, after, place, seen | {id(after.body)})) for before in candidates]
        yield from min(outcomes, key=len, default=[f"{place}: may now be {after.type}"])


def _losses(old, new, place, seen):
    for name in set(old.body.get("required", ())) - set(new.body.get("required", ())):
        yield f"{place}.{name}: may now be missing"
    for value in old.allowed_values or ():
        if new.allowed_values is not None and value not in new.allowed_values:
            yield f"{place}: is never {value!r} any more"
    yield from _compare_parts(old, new, place, seen, output_breaks)


def _compare_parts(old, new, place, seen, compare):
    fields = new.body.get("properties", {})
    for name, field in old.body.get("properties", {}).items():
        if name in fields:
            yield from compare(old.part(field), new.part(fields[name]), f"{place}.{name}", seen)
        else:
            yield f"{place}.{name}: is gone"
    for part in ("items", "additionalProperties", "propertyNames"):
        if old.body.get(part) and new.body.get(part):
            yield from compare(old.part(old.body[part]), new.part(new.body[part]), f"{place}[]", seen)
