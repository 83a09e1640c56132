"""What to call the entity that a reference points at."""

from turnkeep_schemas.claims import Reference


def label(reference: Reference, user_name: str) -> str:
    if reference.is_user:
        return user_name
    if reference.name or not reference.of:
        return reference.name or reference.role
    return f"{label(reference.of, user_name)}'s {reference.role}"
