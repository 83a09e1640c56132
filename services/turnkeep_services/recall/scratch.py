"""Searching a conversation's scratch state, which is too small and too short-lived to index."""

import math
from uuid import uuid4

import numpy as np

from turnkeep_infra.models.embedders import unpack
from turnkeep_services.language import search_terms
from turnkeep_services.memory.working_memory import ScratchEntry
from turnkeep_services.recall.items import Found, Hit
from turnkeep_services.recall.matching import LEAST_SIMILARITY, LEAST_VECTOR_SPREAD, Probe

# With these, a good match scores about what a good fact does.
_KEYWORDS, _VECTOR, _WORKING = 2.0, 0.5, 0.5


def search(entries: list[ScratchEntry], probe: Probe, model: str) -> list[Found]:
    found = []
    for entry in entries:
        shared = len(set(probe.terms) & set(search_terms.text_terms(f"{entry['id']} {entry['kind']} {entry['text']}")))
        similarity = 0.0
        if probe.vector is not None and entry.get("model") == model:
            similarity = float(probe.similarity(np.array(unpack(entry["vector"]) @ probe.vector)))
        if shared or similarity >= LEAST_SIMILARITY:
            parts = {
                "keywords": _KEYWORDS * math.sqrt(shared / max(1, len(probe.terms))),
                "vector": _VECTOR * similarity / LEAST_VECTOR_SPREAD,
                "working": _WORKING,
            }
            fields = {
                "id": entry["id"],
                "text": entry["text"],
                "subject": entry["kind"],
                "at": entry["at"],
                "turns": [],
            }
            found.append(Found(Hit(uuid4(), "scratch", parts), fields, parts))
    return found
