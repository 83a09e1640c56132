"""What was changed by hand in an envelope, restated as the records that would have made it so. Pure."""

from collections import defaultdict
from datetime import datetime
from uuid import UUID

from turnkeep_schemas import ids
from turnkeep_schemas.envelope import ClaimRecord, Envelope, FactVerdictRecord, TurnRecord
from turnkeep_schemas.facts import MANUAL_CONVERSATION, StoredDetails
from turnkeep_services.language.references import label
from turnkeep_services.transfer.envelope.trimming import references_by_entity


def restated(envelope: Envelope, now: datetime) -> Envelope:
    envelope = envelope.model_copy()
    _facts(envelope, now)
    _entities(envelope)
    return envelope


def _facts(envelope: Envelope, now: datetime) -> None:
    """A new text is a fact given directly, and the wording that it corrects is retracted."""
    claims: defaultdict[UUID | None, list[ClaimRecord]] = defaultdict(list)
    for claim in envelope.claims:
        claims[claim.fact_id].append(claim)
    turns = {turn.id: turn for turn in envelope.turns}
    verdicts, facts = {verdict.id: verdict for verdict in envelope.fact_verdicts}, []
    for fact in envelope.facts:
        own = claims[fact.id]
        added = not own and not fact.sources and not fact.merged_into
        facts += [] if added else [fact]
        if not added and (not own or any(claim.claim.text == fact.text for claim in own)):
            continue
        source = turns.get(own[0].turn) if own else None
        name = str(ids.derive("edited", fact.id, fact.channel, fact.text))
        details = fact.labels.model_dump(include=set(StoredDetails.model_fields), exclude_none=True)
        turns.setdefault(
            name,
            TurnRecord(
                id=name,
                conversation=MANUAL_CONVERSATION,
                channel=envelope.channel or (source or fact).channel,
                speaker=source and source.speaker,
                content=fact.text,
                at=source.at if source else fact.occurred_at,
                fact_details=StoredDetails(**details),
            ),
        )
        for claim in own:
            key = ids.derive("retraction", claim.id)
            verdict = FactVerdictRecord(
                id=key, verdict="retracted", claim_id=claim.id, ended_at=now, judge="caller", decided_at=now
            )
            verdicts.setdefault(key, verdict)
    envelope.turns, envelope.facts, envelope.fact_verdicts = list(turns.values()), facts, list(verdicts.values())


def _entities(envelope: Envelope) -> None:
    """A name or a type that nothing in the file accounts for was chosen by whoever edited it."""
    references = references_by_entity(envelope)
    entities = []
    for entity in envelope.entities:
        own = references[entity.id]
        names = {label(reference, envelope.user) for reference in own}
        if own and entity.name.strip() and not entity.is_user:
            entity = entity.model_copy()
            if entity.chosen_name or entity.name not in names:
                entity.chosen_name = entity.name
            if entity.chosen_type or entity.type not in {reference.type for reference in own}:
                entity.chosen_type = entity.type
        entities.append(entity)
    envelope.entities = entities
