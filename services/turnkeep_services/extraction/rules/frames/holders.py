"""Who holds a role. The slot belongs to whoever has the dentist, so a new dentist replaces the last."""

from turnkeep_schemas.claims import Holds, Reference, Slot
from turnkeep_services.extraction.rules.frames.base import Frame, Scene
from turnkeep_services.extraction.rules.grammar.phrases import terms
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.language import roles


def role_frame(
    scene: Scene, name: Word, role: str, owner: Reference, holds: Holds, qualifier: tuple[str, ...] = ()
) -> Frame:
    """`holds` applies if the role is one that has a single holder."""
    office = role in roles.OFFICES and role not in roles.KNOWN
    holder = scene.referents.name(name, "person") if office else scene.referents.in_role(name, role, owner)
    value = terms([name])
    if role in roles.PARTNERS and not qualifier:
        # A girlfriend may have become a wife, or someone else may have; only a stated change settles it.
        slot = Slot(owner=owner, attribute="partner", holds="unclear", value=value, entity=holder)
    elif role in roles.ONE | roles.OFFICES:
        fixed = role in ("mother", "father")
        slot = Slot(
            owner=owner,
            attribute=role,
            qualifier=qualifier,
            holds="fixed" if fixed else holds,
            value=value,
            entity=holder,
        )
    else:
        slot = Slot(owner=owner, attribute="have", topic=role, value=value, entity=holder)
    return Frame("a role and its holder", holder, slot, f"{role} of", target=owner, terms=(role,), heads=(role, *value))
