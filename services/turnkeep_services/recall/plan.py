"""How one recall is to be done: the settings, with the request's own choices on top."""

from dataclasses import dataclass
from typing import get_args

from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.recall import Fusion, Kind, RecallRequest, Technique
from turnkeep_schemas.settings import Settings
from turnkeep_services.lookup import filters


@dataclass(frozen=True)
class Plan:
    techniques: tuple[Technique, ...]
    kinds: tuple[Kind, ...]
    fusion: Fusion
    hops: int
    min_relevance: float

    def uses(self, technique: Technique) -> bool:
        return technique in self.techniques


def make_plan(settings: Settings, request: RecallRequest) -> Plan:
    chosen = {"rerank": False, "hyde": False, **settings.recall_techniques, **request.techniques}
    if not chosen.get("keywords", True) and not chosen.get("vectors", True):
        raise InvalidInput.at("techniques", "`keywords` and `vectors` cannot both be off")
    if not settings.llm_url or not chosen.get("vectors", True):
        chosen["hyde"] = False
    kinds: tuple[Kind, ...] = tuple(request.kinds or get_args(Kind))
    if filters.read_filter(request):
        kinds = tuple(kind for kind in kinds if kind in ("fact", "turn", "document"))
    return Plan(
        tuple(name for name in get_args(Technique) if chosen.get(name, True)),
        kinds,
        request.fusion or settings.recall_fusion,
        request.hops or settings.recall_hops,
        settings.recall_min_relevance if request.min_relevance is None else request.min_relevance,
    )
