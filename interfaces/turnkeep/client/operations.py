"""The rest of the API. Each operation has its route's name, and takes the names in its path by position."""

from collections.abc import Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import Any, Literal, Unpack
from uuid import uuid4

from turnkeep.client.calls import Call, Steps, operation
from turnkeep.client.chatting import Chatting
from turnkeep.client.messages import Message, read_message
from turnkeep.client.parameters import (
    Confirmation,
    Deletion,
    DryRun,
    ForUser,
    InChannel,
    InConversation,
    JobOptions,
    TimelineOptions,
    TurnOptions,
)
from turnkeep.client.routes import (
    Id,
    Nothing,
    route_with_one_id,
    route_with_three_ids,
    route_with_two_ids,
    route_without_ids,
)
from turnkeep.transport import quote_segment, user_path
from turnkeep_schemas.base import GLOBAL_CHANNEL, Page, Paging
from turnkeep_schemas.changes import ChangeQuery, FactChanges
from turnkeep_schemas.checkpoints import Checkpoint, CheckpointQuery, NewCheckpoint
from turnkeep_schemas.conversations import (
    Channel,
    ChannelEdit,
    Conversation,
    ConversationEdit,
    ConversationQuery,
    ConversationView,
)
from turnkeep_schemas.documents import Document, DocumentEdit, DocumentQuery, DocumentWithText, Estimate
from turnkeep_schemas.editing import (
    Attribute,
    Declared,
    EntityEdit,
    EntityType,
    ExplainRequest,
    Explanation,
    FactEdit,
    Link,
    Linked,
    Merge,
    PastMerge,
    Retirement,
    Review,
    ReviewQuery,
    Scan,
    Settlement,
    Unmerge,
)
from turnkeep_schemas.entities import Entity, EntityQuery
from turnkeep_schemas.envelope import Imported
from turnkeep_schemas.facts import MANUAL_CONVERSATION, Fact, FactQuery
from turnkeep_schemas.feedback import Feedback, NewFeedback
from turnkeep_schemas.forgetting import ForgetRequest, Forgotten, Trashed
from turnkeep_schemas.keys import Caller, IssuedKey, Key, NewKey
from turnkeep_schemas.operations import (
    AuditEntry,
    AuditQuery,
    DeadLetter,
    GraphHealth,
    Job,
    KnownUser,
    LlmUsage,
    Queued,
    Receipt,
    Replay,
    Replayed,
    Setting,
)
from turnkeep_schemas.overview import Expansion, MemoryIndex, Neighbour, NeighbourQuery, NodeQuery
from turnkeep_schemas.patterns import Insight, InsightEdit, InsightQuery, NewInsight, NewOutcome, Strategy
from turnkeep_schemas.profiles import Dossier, Profile, ProfileQuery
from turnkeep_schemas.recall import Reembedded
from turnkeep_schemas.steering import (
    GoalEdit,
    GoalQuery,
    Intention,
    NewIntention,
    NewNote,
    NextQuestion,
    Note,
    ReminderQuery,
    StyleEdit,
    StyleField,
    TaskEdit,
    TaskQuery,
)
from turnkeep_schemas.summaries import Pin, PublicEntity, PublicQuery, Summary, Timeline
from turnkeep_schemas.thinking import (
    Challenged,
    ChallengeRequest,
    Connection,
    ConnectRequest,
    CypherRequest,
    CypherResult,
    Decided,
    Emerged,
    EmergeQuery,
    GraphQuery,
    GraphView,
    ReportQuery,
    Verdict,
)
from turnkeep_schemas.turns import Accepted, Backlog, Progress, StoredTurn, TurnQuery
from turnkeep_schemas.working import NewScratch, Scratch, WorkingMemory

File = bytes | PathLike[str]

_TRANSFER_SECONDS = 1800


def _upload(user: str, path: str, file: File, name: str | None, **query: object) -> Call:
    raw, name = (file, name) if isinstance(file, bytes) else (Path(file).read_bytes(), name or Path(file).name)
    return Call("POST", user_path(user, path), raw, {"name": name, **query}, True, _TRANSFER_SECONDS)


class Operations(Chatting):
    # `~` is /v1/users/{user}. True marks a request that is safe to send again.
    list_turns = route_with_one_id("GET ~/turns", TurnQuery, Page[StoredTurn])
    get_turn = route_with_two_ids("GET ~/turns/{id}", Nothing, StoredTurn)
    get_turn_progress = route_with_two_ids("GET ~/turns/{id}/progress", Nothing, Progress)
    get_backlog = route_with_one_id("GET ~/backlog", Nothing, Backlog)

    list_facts = route_with_one_id("GET ~/facts", FactQuery, Page[Fact])
    get_fact = route_with_two_ids("GET ~/facts/{id}", Nothing, Fact)
    edit_fact = route_with_two_ids("PATCH ~/facts/{id}", FactEdit, Fact)
    list_fact_history = route_with_two_ids("GET ~/facts/{id}/history", ChangeQuery, FactChanges)
    list_changes = route_with_one_id("GET ~/changes", ChangeQuery, FactChanges)
    retire_fact = route_with_two_ids("POST ~/facts/{id}/retire", Retirement, Fact)
    reinstate_fact = route_with_two_ids("POST ~/facts/{id}/reinstate", Nothing, Fact, True)
    list_links = route_with_two_ids("GET ~/facts/{id}/links", Nothing, Page[Link])
    add_link = route_with_three_ids("PUT ~/facts/{id}/links/{other}", Nothing, NoneType)
    delete_link = route_with_three_ids("DELETE ~/facts/{id}/links/{other}", Nothing, NoneType, True)
    backfill_links = route_with_one_id("POST ~/links/backfill", Nothing, Linked, True)

    list_entities = route_with_one_id("GET ~/entities", EntityQuery, Page[Entity])
    get_entity = route_with_two_ids("GET ~/entities/{id}", InChannel, Entity)
    edit_entity = route_with_two_ids("PATCH ~/entities/{id}", EntityEdit, Entity, True)
    merge_entity = route_with_two_ids("POST ~/entities/{id}/merge", Merge, Entity, True)
    unmerge_entity = route_with_two_ids("POST ~/entities/{id}/unmerge", Unmerge, Page[Entity])
    list_merges = route_with_one_id("GET ~/merges", Nothing, Page[PastMerge])
    scan_for_duplicates = route_with_one_id("POST ~/duplicate-scan?", DryRun, Scan)

    list_public_summaries = route_with_one_id("GET ~/public-summaries", PublicQuery, Page[PublicEntity])
    list_summaries = route_with_two_ids("GET ~/entities/{id}/summaries", InChannel, Page[Summary])
    get_timeline = route_with_two_ids("GET ~/entities/{id}/timeline", TimelineOptions, Timeline)
    pin_summary = route_with_three_ids("PUT ~/entities/{id}/summaries/{audience}/pin", Pin, Summary)
    unpin_summary = route_with_three_ids("DELETE ~/entities/{id}/summaries/{audience}/pin", InChannel, NoneType, True)

    get_index = route_with_one_id("GET ~/index", NodeQuery, MemoryIndex)
    expand_node = route_with_two_ids("GET ~/nodes/{id}", NodeQuery, Expansion)
    list_neighbours = route_with_two_ids("GET ~/nodes/{id}/neighbours", NeighbourQuery, Page[Neighbour])
    get_profile = route_with_one_id("GET ~/profile", ProfileQuery, Profile)
    get_dossier = route_with_one_id("GET ~/dossier", ProfileQuery, Dossier)
    set_reading = route_with_two_ids("PUT ~/entities/{id}/reading", NewNote, Note)
    delete_reading = route_with_two_ids("DELETE ~/entities/{id}/reading", Nothing, NoneType, True)

    list_conversations = route_with_one_id("GET ~/conversations", ConversationQuery, Page[Conversation])
    get_conversation = route_with_two_ids("GET ~/conversations/{id}", ConversationView, Conversation)
    set_conversation = route_with_two_ids("PUT ~/conversations/{id}", ConversationEdit, Conversation)
    get_working_memory = route_with_two_ids("GET ~/conversations/{id}/working-memory", Nothing, WorkingMemory)
    clear_working_memory = route_with_two_ids("DELETE ~/conversations/{id}/working-memory", Nothing, NoneType, True)
    set_scratch = route_with_three_ids("PUT ~/conversations/{id}/scratch/{key}", NewScratch, Scratch)
    delete_scratch = route_with_three_ids("DELETE ~/conversations/{id}/scratch/{key}", Nothing, NoneType)
    log_feedback = route_with_two_ids("POST ~/conversations/{id}/feedback", NewFeedback, Feedback)
    list_feedback = route_with_two_ids("GET ~/conversations/{id}/feedback", Paging, Page[Feedback])
    list_channels = route_with_one_id("GET ~/channels", Nothing, Page[Channel])
    set_channel = route_with_two_ids("PUT ~/channels/{id}", ChannelEdit, Channel)

    list_goals = route_with_one_id("GET ~/goals", GoalQuery, Page[Intention])
    add_goal = route_with_one_id("POST ~/goals", NewIntention, Intention)
    edit_goal = route_with_two_ids("PATCH ~/goals/{id}", GoalEdit, Intention, True)
    list_tasks = route_with_one_id("GET ~/tasks", TaskQuery, Page[Intention])
    add_task = route_with_one_id("POST ~/tasks", NewIntention, Intention)
    edit_task = route_with_two_ids("PATCH ~/tasks/{id}", TaskEdit, Intention, True)
    list_reminders = route_with_one_id("GET ~/reminders", ReminderQuery, Page[Intention])
    list_notes = route_with_one_id("GET ~/notes", Nothing, Page[Note])
    set_note = route_with_two_ids("PUT ~/notes/{kind}", NewNote, Note)
    delete_note = route_with_two_ids("DELETE ~/notes/{kind}", Nothing, NoneType, True)
    list_working_style = route_with_one_id("GET ~/working-style", InChannel, Page[StyleField])
    take_next_question = route_with_one_id("POST ~/working-style/next-question?", InChannel, NextQuestion)
    set_working_style = route_with_two_ids("PUT ~/working-style/{field}", StyleEdit, StyleField)
    clear_working_style = route_with_two_ids("DELETE ~/working-style/{field}", Nothing, StyleField, True)
    get_checkpoint = route_with_two_ids("GET ~/checkpoints/{project}", CheckpointQuery, Checkpoint)

    challenge = route_with_one_id("POST ~/challenge", ChallengeRequest, Challenged, True)
    connect = route_with_one_id("POST ~/connect", ConnectRequest, Connection, True)
    emerge = route_with_one_id("GET ~/emerge", EmergeQuery, Emerged)
    settle_cluster = route_with_one_id("POST ~/emerge", Verdict, Decided)
    get_report = route_with_one_id("GET ~/report", ReportQuery, str)
    get_graph = route_with_one_id("GET ~/graph", GraphQuery, GraphView)

    list_documents = route_with_one_id("GET ~/documents", DocumentQuery, Page[Document])
    get_document = route_with_two_ids("GET ~/documents/{id}", Nothing, DocumentWithText)

    explain_text = route_with_one_id("POST ~/explain", ExplainRequest, Explanation, True)
    reprocess_turns = route_with_one_id("POST ~/reprocess?", InConversation, Queued, True)
    list_reviews = route_with_one_id("GET ~/reviews", ReviewQuery, Page[Review])
    settle_review = route_with_two_ids("POST ~/reviews/{review}", Settlement, NoneType)
    get_vocabulary = route_with_one_id("GET ~/vocabulary", Nothing, Declared)
    declare_entity_type = route_with_two_ids("PUT ~/vocabulary/entity-types/{name}", EntityType, Declared)
    delete_entity_type = route_with_two_ids("DELETE ~/vocabulary/entity-types/{name}", Nothing, Declared)
    declare_attribute = route_with_two_ids("PUT ~/vocabulary/attributes/{name}", Attribute, Declared)
    delete_attribute = route_with_two_ids("DELETE ~/vocabulary/attributes/{name}", Nothing, Declared)

    report_outcome = route_with_one_id("POST ~/outcomes", NewOutcome, Accepted)
    list_strategies = route_with_one_id("GET ~/strategies", Paging, Page[Strategy])
    add_insight = route_with_one_id("POST ~/insights", NewInsight, Insight, True)
    list_insights = route_with_one_id("GET ~/insights", InsightQuery, Page[Insight])
    edit_insight = route_with_two_ids("PATCH ~/insights/{id}", InsightEdit, Insight, True)
    delete_insight = route_with_two_ids("DELETE ~/insights/{id}", Nothing, NoneType)

    delete_turn = route_with_two_ids("DELETE ~/turns/{id}", Deletion, Receipt)
    restore_turn = route_with_two_ids("POST ~/turns/{id}/restore", Nothing, Receipt)
    delete_conversation = route_with_two_ids("DELETE ~/conversations/{id}", Deletion, Receipt)
    restore_conversation = route_with_two_ids("POST ~/conversations/{id}/restore", Nothing, Receipt)
    delete_channel = route_with_two_ids("DELETE ~/channels/{id}", Deletion, Receipt)
    delete_fact = route_with_two_ids("DELETE ~/facts/{id}", Deletion, Receipt)
    restore_fact = route_with_two_ids("POST ~/facts/{id}/restore", Nothing, Receipt)
    delete_entity = route_with_two_ids("DELETE ~/entities/{id}", Deletion, Receipt)
    restore_entity = route_with_two_ids("POST ~/entities/{id}/restore", Nothing, Receipt)
    delete_document = route_with_two_ids("DELETE ~/documents/{id}", Deletion, Receipt)
    restore_document = route_with_two_ids("POST ~/documents/{id}/restore", Nothing, Receipt)
    list_trash = route_with_one_id("GET ~/trash", Paging, Page[Trashed])
    forget = route_with_one_id("POST ~/forget", ForgetRequest, Forgotten)
    erase_user = route_with_one_id("DELETE ~", Confirmation, Receipt)

    list_audit = route_with_one_id("GET ~/audit", AuditQuery, Page[AuditEntry])
    list_dead_letters = route_with_one_id("GET ~/dead-letters", Paging, Page[DeadLetter])
    get_dead_letter = route_with_two_ids("GET ~/dead-letters/{id}", Nothing, DeadLetter)
    replay_dead_letter = route_with_two_ids("POST ~/dead-letters/{id}/replay", Replay, Replayed)
    drop_dead_letter = route_with_two_ids("DELETE ~/dead-letters/{id}", Nothing, NoneType)

    get_caller = route_without_ids("GET /v1/caller", Nothing, Caller)
    list_users = route_without_ids("GET /v1/users", Paging, Page[KnownUser])
    issue_key = route_without_ids("POST /v1/keys", NewKey, IssuedKey)
    list_keys = route_without_ids("GET /v1/keys", Nothing, Page[Key])
    revoke_key = route_with_one_id("DELETE /v1/keys/{key}", Nothing, Key, True)
    list_all_dead_letters = route_without_ids("GET /v1/dead-letters", Paging, Page[DeadLetter])
    get_any_dead_letter = route_with_one_id("GET /v1/dead-letters/{id}", Nothing, DeadLetter)
    replay_any_dead_letter = route_with_one_id("POST /v1/dead-letters/{id}/replay", Replay, Replayed)
    drop_any_dead_letter = route_with_one_id("DELETE /v1/dead-letters/{id}", Nothing, NoneType)
    get_whole_backlog = route_without_ids("GET /v1/backlog", Nothing, Backlog)
    list_all_audit = route_without_ids("GET /v1/audit", AuditQuery, Page[AuditEntry])
    list_jobs = route_without_ids("GET /v1/jobs", Nothing, Page[Job])
    run_job = route_with_one_id("POST /v1/jobs/{job}/run?", JobOptions, Job)
    rebuild_graph = route_without_ids("POST /v1/graph/rebuild?", ForUser, Queued, True)
    list_graph_health = route_without_ids("GET /v1/graph/health", Nothing, Page[GraphHealth])
    run_cypher = route_without_ids("POST /v1/cypher", CypherRequest, CypherResult, True)
    reprocess_all_turns = route_without_ids("POST /v1/reprocess", Nothing, Queued, True)
    reembed = route_without_ids("POST /v1/reembed?", ForUser, Reembedded, True)
    list_llm_usage = route_without_ids("GET /v1/llm-usage", Nothing, Page[LlmUsage])
    list_settings = route_without_ids("GET /v1/settings", Nothing, Page[Setting])

    @operation
    def replace_turn(
        self, user: str, id: str, message: Message, *, wait: bool = False, **fields: Unpack[TurnOptions]
    ) -> Steps[Accepted]:
        """Create a turn, or replace it and withdraw the old content's facts. What is left out keeps its value."""
        turn = read_message(message, fields).model_dump(mode="json", exclude_unset=True)
        path = user_path(user, f"/turns/{quote_segment(id)}")
        return self._exchange(Call("PUT", path, turn, {"wait": wait}, repeatable=True), Accepted)

    @operation
    def upload_document(
        self,
        user: str,
        file: File,
        *,
        name: str | None = None,
        channel: str = GLOBAL_CHANNEL,
        speaker: str | None = None,
        at: datetime | None = None,
        encoding: str | None = None,
        unless_erased: bool = False,
        wait: bool = False,
    ) -> Steps[Document]:
        """Remember a file, given as a path or as its bytes with a `name`."""
        described = {"channel": channel, "speaker": speaker, "at": at, "encoding": encoding}
        call = _upload(user, "/documents", file, name, **described, unless_erased=unless_erased, wait=wait)
        return self._exchange(call, Document)

    @operation
    def edit_document(
        self, user: str, id: Id, /, *, name: str | None = None, text: str | None = None, wait: bool = False
    ) -> Steps[Document]:
        """Rename it, or replace its text."""
        edit = self._prepare_fields(DocumentEdit, {"name": name, "text": text})
        return self._exchange(
            Call("PATCH", user_path(user, f"/documents/{quote_segment(id)}"), edit, {"wait": wait}), Document
        )

    @operation
    def estimate_document(
        self,
        user: str,
        file: File,
        *,
        name: str | None = None,
        channel: str = GLOBAL_CHANNEL,
        speaker: str | None = None,
        encoding: str | None = None,
    ) -> Steps[Estimate]:
        """How long the same upload would take."""
        call = _upload(user, "/documents/estimate", file, name, channel=channel, speaker=speaker, encoding=encoding)
        return self._exchange(call, Estimate)

    @operation
    def set_checkpoint(
        self,
        user: str,
        project: str,
        /,
        *,
        state: str,
        files: list[str] | None = None,
        channel: str = GLOBAL_CHANNEL,
        conversation: str = MANUAL_CONVERSATION,
        id: str | None = None,
        wait: bool = False,
    ) -> Steps[Checkpoint]:
        """Save where a project stands, in place of its last checkpoint. It gets an id first, so a retry is harmless."""
        fields = {"state": state, "files": files or [], "channel": channel, "conversation": conversation}
        checkpoint = self._prepare_fields(NewCheckpoint, {**fields, "id": id or str(uuid4())})
        path = user_path(user, f"/checkpoints/{quote_segment(project)}")
        return self._exchange(Call("PUT", path, checkpoint, {"wait": wait}, repeatable=True), Checkpoint)

    @operation
    def export_memory(self, user: str, *, channel: str | None = None) -> Steps[dict[str, Any]]:
        """All that is held on a user or in one channel, as JSON's values."""
        call = Call("GET", user_path(user, "/export"), None, {"channel": channel}, True, _TRANSFER_SECONDS)
        return self._exchange(call, dict[str, Any])

    @operation
    def import_memory(
        self,
        user: str,
        envelope: Mapping[str, Any] | bytes,
        *,
        mode: Literal["merge", "replace"] = "merge",
        dry_run: bool = False,
        wait: bool = False,
    ) -> Steps[Imported]:
        """Bring in what `export_memory` returned."""
        query = {"mode": mode, "dry_run": dry_run, "wait": wait}
        return self._exchange(
            Call("POST", user_path(user, "/import"), envelope, query, True, _TRANSFER_SECONDS), Imported
        )

    @operation
    def edit_settings(self, /, **values: Any) -> Steps[Page[Setting]]:
        """None gives a setting back to the environment."""
        return self._exchange(Call("PATCH", "/v1/settings", values, repeatable=True), Page[Setting])
