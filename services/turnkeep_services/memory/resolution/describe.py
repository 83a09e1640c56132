"""An entity's name, type and aliases, from the references that were grouped into it."""

from dataclasses import dataclass

from turnkeep_schemas.claims import ENTITY_TYPES
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.language import names
from turnkeep_services.language.references import label
from turnkeep_services.memory.resolution.clustering import Node


@dataclass(frozen=True)
class Description:
    name: str
    type: str
    base_type: str
    aliases: list[str]
    roles: list[str]
    is_user: bool


def describe(
    group: list[Node], user_name: str, vocabulary: Vocabulary, name: str | None = None, kind: str | None = None
) -> Description:
    """`name` and `kind` are a caller's choice, and win."""
    references = [node.reference for node in group]
    replaced = {ref.same_as.name for ref in references if ref.preferred and ref.same_as}

    def fitness(node: Node) -> tuple[object, ...]:
        ref, text = node.reference, node.name
        parsed = names.parse(text, node.family == "person")
        extras = bool(parsed.legal_form) or (bool(parsed.title) and node.size > 1)
        shown = (ref.preferred and text not in replaced, bool(text), not ref.is_user, not ref.same_as, node.size)
        return *shown, not text.islower(), not text.isupper(), not extras, not text.isascii(), len(text), text

    name = name or label(max(group, key=fitness).reference, user_name)
    spellings = {node.name.casefold(): node.name for node in sorted(group, key=fitness) if node.name}
    kind = kind or max(group, key=_says_most_of_type).reference.type
    return Description(
        name,
        kind,
        vocabulary.base_type(kind),
        sorted(alias for folded, alias in spellings.items() if folded != name.casefold()),
        sorted({ref.role for ref in references if ref.role}),
        any(ref.is_user for ref in references),
    )


def _says_most_of_type(node: Node) -> tuple[object, ...]:
    ref = node.reference
    specific = (ref.type not in ENTITY_TYPES, ref.type == "local_business")
    return ref.typed, ref.type != "thing", not ref.same_as, *specific, node.size, ref.type
