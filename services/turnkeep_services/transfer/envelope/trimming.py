"""Taking things out of an envelope, with all that rests on them. Pure."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any
from uuid import UUID

from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.claims import Reference
from turnkeep_schemas.documents import conversation_of
from turnkeep_schemas.envelope import Envelope
from turnkeep_services.language.references import label

IN_A_CHANNEL = ("turns", "documents", "summaries", "summary_revisions", "insights", "strategies")


def without_loose_ends(whole: Envelope, unclaimed: Collection[str] = ()) -> Envelope:
    """Without the records that name something it lacks, and without the claims of the turns `unclaimed`."""
    turns = {turn.id for turn in whole.turns}
    listed = {fact.id for fact in whole.facts}
    claims = [
        c for c in whole.claims if c.turn not in unclaimed and c.fact_id in listed and turns >= {c.turn, *c.borrows}
    ]
    claimed, claim_ids = {claim.fact_id for claim in claims}, {claim.id for claim in claims}
    facts = [fact for fact in whole.facts if (fact.merged_into or fact.id) in claimed]
    fact_ids = {fact.id for fact in facts}
    references = {reference for claim in claims for reference in claim.claim.references()}
    assignments = [assignment for assignment in whole.assignments if assignment.reference in references]
    assigned, assignment_ids = {a.entity_id for a in assignments}, {a.id for a in assignments}
    entities = [
        entity
        for entity in whole.entities
        if entity.id in assigned or (entity.merged_into in assigned and entity.anchor_id in assignment_ids)
    ]
    entity_ids = {entity.id for entity in entities}
    conversations = {conversation.id for conversation in whole.conversations} | {t.conversation for t in whole.turns}

    def written(summaries: list[Any]) -> list[Any]:
        return [s for s in summaries if s.entity_id in entity_ids and fact_ids.issuperset(s.cites)]

    kept = {
        "claims": claims,
        "facts": facts,
        "assignments": assignments,
        "entities": entities,
        "entity_verdicts": [v for v in whole.entity_verdicts if assignment_ids >= {v.kept_id, v.other_id}],
        "fact_verdicts": [v for v in whole.fact_verdicts if claim_ids >= {v.claim_id, v.other_id or v.claim_id}],
        "judgements": [j for j in whole.judgements if claim_ids >= {j.earlier_id, j.later_id}],
        "fact_versions": [version for version in whole.fact_versions if version.fact_id in fact_ids],
        "fact_links": [link for link in whole.fact_links if fact_ids >= {link.fact_id, link.other_id}],
        "disputes": [review for review in whole.disputes if fact_ids >= {review.first_id, review.second_id}],
        "merge_suggestions": [r for r in whole.merge_suggestions if entity_ids >= {r.first_id, r.second_id}],
        "summaries": written(whole.summaries),
        "summary_revisions": written(whole.summary_revisions),
        "insights": [insight for insight in whole.insights if fact_ids.issuperset(insight.cites)],
        "strategies": [strategy for strategy in whole.strategies if strategy.task in turns],
        "feedback": [given for given in whole.feedback if given.conversation in conversations],
        "notes": [note for note in whole.notes if not note.entity_id or note.entity_id in entity_ids],
        "concept_members": [
            member
            for member in whole.concept_members
            if (member.fact_id in fact_ids) != (member.turn in turns)
            and (not member.entity_id or member.entity_id in entity_ids)
        ],
        "dead_letters": [letter for letter in whole.dead_letters if not letter.turn or letter.turn in turns],
    }
    return whole.model_copy(update=kept)


def to_channel(whole: Envelope, channel: str) -> Envelope:
    """What was said in it, also where a fact has since been promoted. Notes on the user go with `_global`."""
    own = {
        section: [record for record in getattr(whole, section) if record.channel == channel] for section in IN_A_CHANNEL
    }
    conversations = {turn.conversation for turn in own["turns"]} | {conversation_of(d.id) for d in own["documents"]}
    rest = {
        "channel": channel,
        "channels": [record for record in whole.channels if record.name == channel],
        "conversations": [record for record in whole.conversations if record.id in conversations],
        "notes": [note for note in whole.notes if note.entity_id or channel == GLOBAL_CHANNEL],
        "dead_letters": [letter for letter in whole.dead_letters if letter.turn],
        "tombstones": [],
    }
    part = without_loose_ends(whole.model_copy(update=own | rest))
    _own_facts(part)
    _own_entities(part)
    return part


def _own_facts(part: Envelope) -> None:
    """A promoted fact may have its wording, and other sources, from another channel."""
    turns = {turn.id for turn in part.turns}
    texts = {(claim.fact_id, claim.claim.text) for claim in part.claims}
    first_text = {claim.fact_id: claim.claim.text for claim in reversed(part.claims)}
    for fact in part.facts:
        fact.sources = [source for source in fact.sources if source.turn in turns]
        if fact.id in first_text and (fact.id, fact.text) not in texts:
            fact.text = first_text[fact.id]


def _own_entities(part: Envelope) -> None:
    """As this channel knows them."""
    references = references_by_entity(part)
    for entity in part.entities:
        if own := references[entity.id]:
            names, types = [label(reference, part.user) for reference in own], [reference.type for reference in own]
            entity.name = entity.chosen_name or (entity.name if entity.name in names else max(names, key=len))
            entity.type = entity.chosen_type or (entity.type if entity.type in types else types[0])
            entity.aliases = [alias for alias in entity.aliases if alias in names and alias != entity.name]
            entity.roles = sorted({reference.role for reference in own} - {""})
    named = {entity.id: entity.name for entity in part.entities}
    for fact in part.facts:
        fact.subject = named.get(fact.subject_id) if fact.subject_id else None


def references_by_entity(envelope: Envelope) -> defaultdict[UUID, list[Reference]]:
    found = defaultdict(list)
    for assignment in envelope.assignments:
        found[assignment.entity_id].append(assignment.reference)
    return found
