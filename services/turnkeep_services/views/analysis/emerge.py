"""Clusters of facts and sections that have no concept yet, and making one of them."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from uuid import UUID

import numpy as np

from turnkeep_infra.models import embedders
from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.concepts import ClusterCandidateRow
from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.errors import InvalidInput
from turnkeep_schemas.facts import MANUAL_CONVERSATION, StoredDetails
from turnkeep_schemas.thinking import Cluster, Decided, Emerged, EmergeQuery, Member, Verdict
from turnkeep_schemas.turns import Turn
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing.declaring import declare_fact
from turnkeep_services.language import search_terms, wordlists
from turnkeep_services.language.hidden_text import remove_hidden
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.lookup import channels, facts
from turnkeep_services.lookup.channels import read_view

_LATEST = 2000
_LEAST_SIMILARITY = 0.5
_LEAST_MEMBERS = 3
_PREVIEW_CHARS = 300
_NO_NAMES = search_terms.STOP_WORDS | wordlists.words("worth", "vague") | wordlists.words("worth", "moods")


def find_clusters(runtime: Runtime, name: str, query: EmergeQuery, origin: Origin) -> Emerged:
    with read_view(runtime, name, query.channel, origin, "emerge") as tx:
        view = channels.ids_seen_from(tx, query.channel)
        items = tx.rows(
            queries.concepts.without_concept, channels=view, model=runtime.settings.vector_space, limit=_LATEST
        )
    for item in items:
        item["text"] = mask_secrets(remove_hidden(item["text"]))
    unrelated = 0 if embedders.is_default(runtime.settings) else embedders.unrelated_similarity(runtime.embedder)
    commonness = Counter(stem for item in items for stem in set(search_terms.text_terms(item["text"])))
    clusters = [
        Cluster(
            name=_name(group, commonness, len(items)),
            members=[
                Member(kind=item["kind"], id=item["id"], text=item["text"][:_PREVIEW_CHARS].strip()) for item in group
            ],
        )
        for group in _groups(items, unrelated + (1 - unrelated) * _LEAST_SIMILARITY)
    ]
    large = [cluster for cluster in clusters if len(cluster.members) >= _LEAST_MEMBERS]
    small = [cluster for cluster in clusters if len(cluster.members) < _LEAST_MEMBERS]
    return Emerged(clusters=large[: query.limit], too_small=small[: query.limit])


def _groups(items: Sequence[ClusterCandidateRow], least: float) -> Iterator[list[ClusterCandidateRow]]:
    """The item with the most others close to it takes them, and so on. Chains of likeness would join everything."""
    if not items:
        return
    vectors = np.array([item["vector"].to_numpy() for item in items])
    close = vectors @ vectors.T >= least
    counts = close.sum(axis=1)
    while counts[centre := int(counts.argmax())] > 1:
        taken = np.flatnonzero(close[centre])
        counts -= close[:, taken].sum(axis=1)
        close[:, taken] = False
        counts[taken] = 0
        group = [items[at] for at in taken.tolist()]
        # A section and its own facts are one memory, not a theme.
        if len({item["turn_id"] for item in group}) > 1 or all(item["kind"] == "fact" for item in group):
            yield group


def _name(group: Sequence[ClusterCandidateRow], commonness: Counter[str], total: int) -> str:
    """The words that most of its members have, and few others."""
    shared: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for item in group:
        own = [word for word in re.findall(r"[^\W\d_]{3,}", item["text"]) if word.casefold() not in _NO_NAMES]
        stems = {stem: word for word in own for stem in search_terms.text_terms(word)[:1]}
        shared.update(stems.keys())
        spelling = stems | spelling
    ranked = sorted(shared, key=lambda stem: -(shared[stem] ** 2) * math.log(1 + total / max(1, commonness[stem])))
    chosen = [stem for stem in ranked[:2] if shared[stem] >= 0.7 * shared[ranked[0]]]
    name = " ".join(spelling[stem] for stem in sorted(chosen, key=list(shared).index)) or group[0]["text"][:30]
    return name[:1].upper() + name[1:]


def decide_cluster(runtime: Runtime, name: str, verdict: Verdict, origin: Origin) -> Decided:
    """Either way, the members are not offered again. Erasing the concept frees them."""
    if verdict.decision == "approve" and not verdict.name:
        raise InvalidInput.at("name", "is needed to approve")
    with changing(runtime, ids.user_id(name), origin) as change:
        tx, keys, concept = change.tx, [ids.turn_id(change.user, member) for member in verdict.members], None
        for member in verdict.members:
            with suppress(ValueError):
                keys.append(UUID(member))
        members = tx.rows(queries.concepts.members, ids=keys)
        if unknown := set(verdict.members) - {row["name"] for row in members}:
            raise InvalidInput.at(
                f"members.{verdict.members.index(min(unknown))}", "this user has no such fact or section"
            )
        if verdict.decision == "approve" and verdict.name:
            turn = Turn(
                content=f"{verdict.name} is a recurring theme.",
                channel=verdict.channel,
                conversation=MANUAL_CONVERSATION,
            )
            subject = Reference(name=verdict.name, type="concept", typed=True)
            fact = declare_fact(change, turn, StoredDetails(kind="concept", attribute="concept", references=[subject]))
            concept = facts.find_fact(tx, fact)["subject_id"]
            for other in {row["fact_id"] for row in members} - {None, fact}:
                tx.run(queries.editing.set_link, fact=fact, other=other, origin="manual")
            change.project("fact", [fact])
        tx.write(queries.concepts.add_members, members, entity=concept)
        change.trail.add("cluster.approved" if concept else "cluster.skipped", entity=concept, members=len(members))
    return Decided(concept=concept, members=len(members))
