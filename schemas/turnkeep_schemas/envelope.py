"""The export: all that is held on a user or a channel, but for vectors. Every later version must read this one."""

from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import BeforeValidator, Field, field_serializer, field_validator

from turnkeep_schemas.base import GLOBAL_CHANNEL, ChannelName, Name, Reply, Request, Share, Time, storable
from turnkeep_schemas.claims import BaseType, Claim, Reference
from turnkeep_schemas.documents import DocumentStatus
from turnkeep_schemas.facts import JudgeVerdict, Privacy, Status, StoredDetails, Validity
from turnkeep_schemas.feedback import Sentiment
from turnkeep_schemas.metadata import Metadata
from turnkeep_schemas.steering import Labels, NoteText
from turnkeep_schemas.summaries import Audience
from turnkeep_schemas.turns import DEFAULT_CONVERSATION, MAX_CONTENT_CHARS, Outcome, Role, ToolUse

VERSION = 1

Text = Annotated[str, Field(max_length=MAX_CONTENT_CHARS), BeforeValidator(storable)]
Count = Annotated[int, Field(ge=0, lt=2**31)]


class ChannelRecord(Request):
    name: ChannelName
    promotes: bool = True


class ConversationRecord(Request):
    id: Name
    memory: bool = True
    started: bool = True
    created_at: Time | None = None
    archived_at: Time | None = None
    trashed_at: Time | None = None


class DocumentRecord(Request):
    id: UUID
    name: Name
    channel: ChannelName = GLOBAL_CHANNEL
    media_type: Name
    size: Count
    speaker: Name | None = None
    pages: Count | None = None
    width: Count | None = None
    height: Count | None = None
    status: DocumentStatus
    error: Text | None = None
    incoming: list[Name] = []
    """The sections of a version that was still being processed."""
    created_at: Time
    updated_at: Time


class TurnRecord(Request):
    id: Name
    conversation: Name = DEFAULT_CONVERSATION
    channel: ChannelName = GLOBAL_CHANNEL
    role: Role = "user"
    speaker: Name | None = None
    content: Text
    at: Time | None = None
    seq: Annotated[int, Field(ge=-(2**53), le=2**53)] | None = None
    metadata: Metadata = {}
    tools: list[ToolUse] = []
    outcome: Outcome | None = None
    fact_details: StoredDetails | None = None
    stage: Literal["accepted", "consolidated", "failed"] = "accepted"
    checksum: Name | None = None
    """Of the content that the claims were made from. A turn that no longer has it is extracted again."""
    fingerprint: UUID | None = None
    """Only if words were erased from it: a digest of what it was, by which a redelivery is known."""
    door: Name = "import"
    writer: Name | None = None
    accepted_at: Time | None = None
    trashed_at: Time | None = None
    expires_at: Time | None = None


class EntityRecord(Request):
    id: UUID
    name: Text
    type: Name
    aliases: list[Text] = []
    roles: list[Text] = []
    is_user: bool = False
    chosen_name: Name | None = None
    chosen_type: Name | None = None
    merged_into: UUID | None = None
    anchor_id: UUID | None = None
    created_at: Time
    trashed_at: Time | None = None


class SourceRecord(Request):
    turn: Name
    start: Count
    end: Count


class FactRecord(Request):
    """One that is added by hand needs only `text`."""

    id: UUID | None = None
    text: Text = ""
    subject: Text | None = None
    subject_id: UUID | None = None
    channel: ChannelName = GLOBAL_CHANNEL
    status: Status = "current"
    validity: Validity = "holds"
    reason: Text | None = None
    occurred_at: Time | None = None
    valid_from: Time | None = None
    ended_at: Time | None = None
    superseded_by: UUID | None = None
    maybe_superseded_by: UUID | None = None
    sources: list[SourceRecord] = []
    labels: Labels = Labels()
    privacy: Privacy | None = None
    pinned: bool = False
    strength: Share = 1
    used_at: Time | None = None
    recall_count: Count = 0
    learned_at: Time | None = None
    known_from: Time | None = None
    retired_at: Time | None = None
    archived_at: Time | None = None
    trashed_at: Time | None = None
    merged_into: UUID | None = None
    anchor_id: UUID | None = None


class ClaimRecord(Request):
    id: UUID
    turn: Name
    channel: ChannelName
    fact_id: UUID
    borrows: list[Name] = []
    claim: Claim

    @field_validator("claim")
    @classmethod
    def _usable(cls, claim: Claim) -> Claim:
        if not claim.text.strip() or not 0 <= claim.start <= claim.end or not all(end.terms for end in claim.endings):
            raise ValueError("needs a text, a span, and terms in each ending")
        if not (0 <= claim.importance <= 1 and 0 <= claim.confidence <= 1):
            raise ValueError("its importance and confidence must be between 0 and 1")
        if claim.occurred_at and not (claim.occurred_at.tzinfo and 2 <= claim.occurred_at.year <= 9000):
            raise ValueError("its occurred_at needs an offset, and a year up to 9000")
        # It lies some time after the turn, which may itself be of the year 9000.
        if claim.passes_at and not (claim.passes_at.tzinfo and 2 <= claim.passes_at.year <= 9100):
            raise ValueError("its passes_at needs an offset, and a year up to 9100")
        return claim

    @field_serializer("claim")
    def _briefly(self, claim: Claim) -> dict[str, Any]:
        return claim.model_dump(mode="json", exclude_defaults=True, exclude={"borrows"})


class AssignmentRecord(Request):
    id: UUID
    reference: Reference
    entity_id: UUID

    @field_serializer("reference")
    def _briefly(self, reference: Reference) -> dict[str, Any]:
        return reference.model_dump(mode="json", exclude_defaults=True)


class EntityVerdictRecord(Request):
    kept_id: UUID
    other_id: UUID
    same: bool
    judge: Name
    decided_at: Time


class FactVerdictRecord(Request):
    id: UUID
    verdict: Literal["ended", "retracted", "compatible"]
    claim_id: UUID
    other_id: UUID | None = None
    ended_at: Time | None = None
    judge: Name
    decided_at: Time


class JudgementRecord(Request):
    """The judge's verdict on two claims."""

    earlier_id: UUID
    later_id: UUID
    similarity: Annotated[float, Field(ge=-2, le=2)]
    verdict: JudgeVerdict | None = None
    """Absent if the pair was still waiting."""
    reason: Text | None = None
    score: Share | None = None
    model: Name | None = None


class FactVersionRecord(Request):
    fact_id: UUID
    known_from: Time
    known_to: Time
    validity: Validity
    occurred_at: Time
    valid_from: Time
    ended_at: Time | None = None
    superseded_by: UUID | None = None


class FactLinkRecord(Request):
    fact_id: UUID
    other_id: UUID
    origin: Literal["nearest", "manual", "removed"] = "manual"
    similarity: Annotated[float, Field(ge=-2, le=2)] | None = None


class ReviewRecord(Request):
    """For reading only: an import finds disputes and merge suggestions again."""

    first_id: UUID
    second_id: UUID
    reason: Text


class _SummaryWording(Request):
    entity_id: UUID
    channel: ChannelName
    audience: Audience
    text: Text
    cites: list[UUID] = []
    author: Literal["rules", "llm", "caller"]
    written_at: Time


class RevisionRecord(_SummaryWording):
    held_until: Time | None = None
    """It was pinned until then, and stands aside while a fact that it gives is retracted or in the trash."""


class SummaryRecord(_SummaryWording):
    pinned_until: Time | None = None


class StrategyRecord(Request):
    task: Name
    """The turn that first asked for it."""
    channel: ChannelName
    tools: list[Name]
    successes: Count
    failures: Count
    turns: list[Name]
    last_at: Time
    created_at: Time


class InsightRecord(Request):
    id: UUID
    channel: ChannelName = GLOBAL_CHANNEL
    origin: Literal["pattern", "caller"] = "caller"
    text: Text
    cites: list[UUID] = []
    created_at: Time
    seen_at: Time | None = None


class FeedbackRecord(Request):
    conversation: Name
    sentiment: Sentiment
    used: list[UUID] = []
    expanded: list[UUID] = []
    corrected: list[UUID] = []
    suggested: Count = 0
    created_at: Time


class NoteRecord(Request):
    kind: Literal["values", "context", "reading", "style"]
    field: Name | None = None
    entity_id: UUID | None = None
    text: NoteText | None = None
    not_applicable: bool = False
    asked: bool = False
    updated_at: Time


class ConceptMemberRecord(Request):
    """A fact or a section. Without an entity, its cluster was skipped."""

    fact_id: UUID | None = None
    turn: Name | None = None
    entity_id: UUID | None = None


class EntityTypeRecord(Request):
    name: Name
    base_type: BaseType


class AttributeRecord(Request):
    name: Name
    single: bool


class DeadLetterRecord(Request):
    id: UUID
    turn: Name | None = None
    item_id: UUID | None = None
    stage: Literal["intake", "extract", "consolidate", "summarize", "project"]
    reason: Text
    raw_base64: (
        Annotated[str, Field(pattern=r"^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$")] | None
    ) = None
    created_at: Time


class TombstoneRecord(Request):
    turn_id: UUID
    fingerprint: UUID


class Envelope(Request):
    format: Literal["turnkeep"]
    version: Literal[1]
    user: Name
    channel: ChannelName | None = None
    """Set if it holds one channel only."""
    channels: list[ChannelRecord] = []
    conversations: list[ConversationRecord] = []
    documents: list[DocumentRecord] = []
    turns: list[TurnRecord] = []
    entities: list[EntityRecord] = []
    facts: list[FactRecord] = []
    notes: list[NoteRecord] = []
    summaries: list[SummaryRecord] = []
    insights: list[InsightRecord] = []
    strategies: list[StrategyRecord] = []
    feedback: list[FeedbackRecord] = []
    entity_types: list[EntityTypeRecord] = []
    attributes: list[AttributeRecord] = []
    claims: list[ClaimRecord] = []
    assignments: list[AssignmentRecord] = []
    entity_verdicts: list[EntityVerdictRecord] = []
    fact_verdicts: list[FactVerdictRecord] = []
    judgements: list[JudgementRecord] = []
    fact_versions: list[FactVersionRecord] = []
    fact_links: list[FactLinkRecord] = []
    concept_members: list[ConceptMemberRecord] = []
    disputes: list[ReviewRecord] = []
    merge_suggestions: list[ReviewRecord] = []
    summary_revisions: list[RevisionRecord] = []
    dead_letters: list[DeadLetterRecord] = []
    tombstones: list[TombstoneRecord] = []


SECTIONS = tuple(name for name, field in Envelope.model_fields.items() if field.default == [])
"""Each is named after its table."""


class ImportOptions(Request):
    mode: Literal["merge", "replace"] = "merge"
    """`merge` adds and updates. `replace` also erases what the file lacks, in its channel or in all of them."""
    dry_run: bool = False
    wait: bool = False


class Imported(Reply):
    """Counts by section."""

    dry_run: bool
    added: dict[str, int]
    updated: dict[str, int]
    removed: dict[str, int]
    left_out: dict[str, int]
    """Records that rest on something which the file lacks, or which was erased here."""
