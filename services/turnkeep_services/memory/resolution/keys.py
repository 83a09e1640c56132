"""Blocking keys. References that share none are never compared, which keeps resolution local."""

from turnkeep_schemas.claims import Reference
from turnkeep_services.language import names, roles


def find_voice(reference: Reference) -> Reference | None:
    """The user or the speaker that this reference is, or is a stated name of. None for the third person."""
    while reference.same_as:
        reference = reference.same_as
    return reference if reference.speaker else None


def strip_guesses(reference: Reference) -> Reference:
    """The reference as it was worded, without the type that one sentence or one extractor made of it."""
    return Reference(
        name=names.fold(reference.name),
        role=reference.role,
        of=reference.of and strip_guesses(reference.of),
        same_as=reference.same_as and strip_guesses(reference.same_as),
        speaker=reference.speaker,
        is_user=reference.is_user,
    )


def owner_key(reference: Reference, user_name: str) -> str:
    """Whose role it is, as far as the wording shows."""
    if not (owner := reference.of):
        return ""
    name = user_name if owner.is_user else owner.name
    return names.parse(name, True).key if name else f"{owner_key(owner, user_name)}/{owner.role}"


def blocking_keys(reference: Reference, user_name: str) -> set[str]:
    keys = set()
    if name := user_name if reference.is_user else reference.name:
        person, other = names.parse(name, True), names.parse(name, False)
        first = person.words[0]
        # Every match keeps the first or the last word, or its beginning.
        keys |= {word[:4] for word in (first, person.words[-1], other.words[0], *names.formal_names(first))}
        keys |= {person.joined[:4], other.joined[:4]}
        if other.words[0] == "project":
            keys = keys - {"proj"} | {word[:4] for word in other.words[1:2] or other.words}
        if len(other.words) > 2:
            keys.add(other.acronym[:4])
    if reference.role and (not name or reference.role not in roles.SEVERAL):
        keys.add(f"{reference.role} of {owner_key(reference, user_name)}"[:200])
    if not name and reference.of and reference.of.name and not reference.of.speaker:
        # Whether "Tom's sister" is the sister of the speaker Tom depends on who "Tom" turns out to be.
        keys |= blocking_keys(reference.of, user_name)
    if reference.same_as:
        keys |= blocking_keys(reference.same_as, user_name)
    return keys
