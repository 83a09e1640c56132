"""The entity types and single-valued attributes that a deployment and a user have declared."""

from dataclasses import dataclass, field

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas.claims import ENTITY_TYPES
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.settings import Settings


@dataclass(frozen=True)
class Vocabulary:
    types: dict[str, str] = field(default_factory=dict)
    """A type of the caller's own, and the built-in one that it stands under."""
    attributes: dict[str, bool] = field(default_factory=dict)
    """Whether an attribute holds one value, where the caller has said so."""

    @classmethod
    def load(cls, settings: Settings, tx: Transaction) -> "Vocabulary":
        row = tx.row(queries.users.vocabulary)
        return cls(
            settings.entity_types | row["types"], dict.fromkeys(settings.single_attributes, True) | row["attributes"]
        )

    def base_type(self, name: str) -> str:
        return name if name in ENTITY_TYPES else self.types.get(name, "thing")

    def require_type(self, name: str, field: str) -> None:
        if name not in ENTITY_TYPES and name not in self.types:
            known = ", ".join(ENTITY_TYPES)
            raise InvalidInput.at(field, f"must be one of {known}, or a type declared under /vocabulary/entity-types")
