"""A user's own entity types and single-valued attributes. A change applies to what is stored already."""

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.claims import ENTITY_TYPES
from turnkeep_schemas.editing import Declared
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.memory.revision import Revision


def _shown(vocabulary: Vocabulary) -> Declared:
    return Declared(entity_types=vocabulary.types, attributes=vocabulary.attributes)


def get_vocabulary(runtime: Runtime, name: str) -> Declared:
    with runtime.db.autocommit(user=ids.user_id(name)) as tx:
        return _shown(Vocabulary.load(runtime.settings, tx))


def set_type(runtime: Runtime, name: str, kind: str, base_type: str | None, origin: Origin) -> Declared:
    """A `base_type` of None removes the type."""
    if kind in ENTITY_TYPES:
        raise InvalidInput.at("type", "is built in, and cannot be changed")
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        using = change.tx.column(queries.editing.assignments_of_type, name=kind)
        if not base_type and change.tx.value(queries.editing.type_in_use, name=kind):
            raise Conflict("Some entities still have this type; retype them first.")
        change.tx.run(
            queries.editing.set_type if base_type else queries.editing.drop_type, name=kind, base_type=base_type
        )
        change.trail.add("vocabulary.changed", part="entity_types")
        revision = Revision(change)
        revision.reconsider(using)
        revision.apply_changes()
        return _shown(change.vocabulary)


def set_attribute(runtime: Runtime, name: str, attribute: str, single: bool | None, origin: Origin) -> Declared:
    """A `single` of None leaves the attribute to the built-in rules again."""
    with changing(runtime, ids.user_id(name), origin, register=name) as change:
        change.tx.run(
            queries.editing.drop_attribute if single is None else queries.editing.set_attribute,
            name=attribute,
            single=single,
        )
        change.trail.add("vocabulary.changed", part="attributes")
        revision = Revision(change)
        revision.touch(change.tx.column(queries.editing.claims_of_attribute, name=attribute))
        revision.apply_changes()
        return _shown(change.vocabulary)
