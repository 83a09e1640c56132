"""The rest of the API. Each operation has its route's name, and takes the names in its path by position."""

from collections.abc import Mapping
from datetime import datetime
from os import PathLike
from pathlib import Path
from types import NoneType
from typing import Any, Literal

from turnkeep.client.calls import Call, Steps, checked, given, operation
from turnkeep.client.chatting import Chatting
from turnkeep.client.parameters import (
    Confirmation,
    Deletion,
    DryRun,
    ForUser,
    InChannel,
    InConversation,
    JobOptions,
    TimelineOptions,
)
from turnkeep.client.routes import Id, Nothing, of_one, of_system, of_three, of_two
from turnkeep.transport import segment, user_path
from turnkeep_schemas.base import GLOBAL_CHANNEL, Page, Paging
from turnkeep_schemas.conversations import Channel, ChannelEdit, Conversation, ConversationEdit, ConversationQuery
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
from turnkeep_schemas.facts import Fact, FactQuery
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
    list_turns = of_one("GET ~/turns", TurnQuery, Page[StoredTurn])
    get_turn = of_two("GET ~/turns/{id}", Nothing, StoredTurn)
    get_turn_progress = of_two("GET ~/turns/{id}/progress", Nothing, Progress)
    get_backlog = of_one("GET ~/backlog", Nothing, Backlog)

    list_facts = of_one("GET ~/facts", FactQuery, Page[Fact])
    get_fact = of_two("GET ~/facts/{id}", Nothing, Fact)
    edit_fact = of_two("PATCH ~/facts/{id}", FactEdit, Fact)
    retire_fact = of_two("POST ~/facts/{id}/retire", Retirement, Fact)
    reinstate_fact = of_two("POST ~/facts/{id}/reinstate", Nothing, Fact, True)
    list_links = of_two("GET ~/facts/{id}/links", Nothing, Page[Link])
    add_link = of_three("PUT ~/facts/{id}/links/{other}", Nothing, NoneType)
    delete_link = of_three("DELETE ~/facts/{id}/links/{other}", Nothing, NoneType, True)
    backfill_links = of_one("POST ~/links/backfill", Nothing, Linked, True)

    list_entities = of_one("GET ~/entities", EntityQuery, Page[Entity])
    get_entity = of_two("GET ~/entities/{id}", InChannel, Entity)
    edit_entity = of_two("PATCH ~/entities/{id}", EntityEdit, Entity, True)
    merge_entity = of_two("POST ~/entities/{id}/merge", Merge, Entity, True)
    unmerge_entity = of_two("POST ~/entities/{id}/unmerge", Unmerge, Page[Entity])
    list_merges = of_one("GET ~/merges", Nothing, Page[PastMerge])
    scan_for_duplicates = of_one("POST ~/duplicate-scan?", DryRun, Scan)

    list_public_summaries = of_one("GET ~/public-summaries", PublicQuery, Page[PublicEntity])
    list_summaries = of_two("GET ~/entities/{id}/summaries", InChannel, Page[Summary])
    get_timeline = of_two("GET ~/entities/{id}/timeline", TimelineOptions, Timeline)
    pin_summary = of_three("PUT ~/entities/{id}/summaries/{audience}/pin", Pin, Summary)
    unpin_summary = of_three("DELETE ~/entities/{id}/summaries/{audience}/pin", InChannel, NoneType, True)

    get_index = of_one("GET ~/index", NodeQuery, MemoryIndex)
    expand_node = of_two("GET ~/nodes/{id}", NodeQuery, Expansion)
    list_neighbours = of_two("GET ~/nodes/{id}/neighbours", NeighbourQuery, Page[Neighbour])
    get_profile = of_one("GET ~/profile", ProfileQuery, Profile)
    get_dossier = of_one("GET ~/dossier", ProfileQuery, Dossier)
    set_reading = of_two("PUT ~/entities/{id}/reading", NewNote, Note)
    delete_reading = of_two("DELETE ~/entities/{id}/reading", Nothing, NoneType, True)

    list_conversations = of_one("GET ~/conversations", ConversationQuery, Page[Conversation])
    set_conversation = of_two("PUT ~/conversations/{id}", ConversationEdit, Conversation)
    get_working_memory = of_two("GET ~/conversations/{id}/working-memory", Nothing, WorkingMemory)
    clear_working_memory = of_two("DELETE ~/conversations/{id}/working-memory", Nothing, NoneType, True)
    set_scratch = of_three("PUT ~/conversations/{id}/scratch/{key}", NewScratch, Scratch)
    delete_scratch = of_three("DELETE ~/conversations/{id}/scratch/{key}", Nothing, NoneType)
    log_feedback = of_two("POST ~/conversations/{id}/feedback", NewFeedback, Feedback)
    list_feedback = of_two("GET ~/conversations/{id}/feedback", Paging, Page[Feedback])
    list_channels = of_one("GET ~/channels", Nothing, Page[Channel])
    set_channel = of_two("PUT ~/channels/{id}", ChannelEdit, Channel)

    list_goals = of_one("GET ~/goals", GoalQuery, Page[Intention])
    add_goal = of_one("POST ~/goals", NewIntention, Intention)
    edit_goal = of_two("PATCH ~/goals/{id}", GoalEdit, Intention, True)
    list_tasks = of_one("GET ~/tasks", TaskQuery, Page[Intention])
    add_task = of_one("POST ~/tasks", NewIntention, Intention)
    edit_task = of_two("PATCH ~/tasks/{id}", TaskEdit, Intention, True)
    list_reminders = of_one("GET ~/reminders", ReminderQuery, Page[Intention])
    list_notes = of_one("GET ~/notes", Nothing, Page[Note])
    set_note = of_two("PUT ~/notes/{kind}", NewNote, Note)
    delete_note = of_two("DELETE ~/notes/{kind}", Nothing, NoneType, True)
    list_working_style = of_one("GET ~/working-style", InChannel, Page[StyleField])
    take_next_question = of_one("POST ~/working-style/next-question?", InChannel, NextQuestion)
    set_working_style = of_two("PUT ~/working-style/{field}", StyleEdit, StyleField)
    clear_working_style = of_two("DELETE ~/working-style/{field}", Nothing, StyleField, True)

    challenge = of_one("POST ~/challenge", ChallengeRequest, Challenged, True)
    connect = of_one("POST ~/connect", ConnectRequest, Connection, True)
    emerge = of_one("GET ~/emerge", EmergeQuery, Emerged)
    settle_cluster = of_one("POST ~/emerge", Verdict, Decided)
    get_report = of_one("GET ~/report", ReportQuery, str)
    get_graph = of_one("GET ~/graph", GraphQuery, GraphView)

    list_documents = of_one("GET ~/documents", DocumentQuery, Page[Document])
    get_document = of_two("GET ~/documents/{id}", Nothing, DocumentWithText)

    explain_text = of_one("POST ~/explain", ExplainRequest, Explanation, True)
    reprocess_turns = of_one("POST ~/reprocess?", InConversation, Queued, True)
    list_reviews = of_one("GET ~/reviews", ReviewQuery, Page[Review])
    settle_review = of_two("POST ~/reviews/{review}", Settlement, NoneType)
    get_vocabulary = of_one("GET ~/vocabulary", Nothing, Declared)
    declare_entity_type = of_two("PUT ~/vocabulary/entity-types/{name}", EntityType, Declared)
    delete_entity_type = of_two("DELETE ~/vocabulary/entity-types/{name}", Nothing, Declared)
    declare_attribute = of_two("PUT ~/vocabulary/attributes/{name}", Attribute, Declared)
    delete_attribute = of_two("DELETE ~/vocabulary/attributes/{name}", Nothing, Declared)

    report_outcome = of_one("POST ~/outcomes", NewOutcome, Accepted)
    list_strategies = of_one("GET ~/strategies", Paging, Page[Strategy])
    add_insight = of_one("POST ~/insights", NewInsight, Insight, True)
    list_insights = of_one("GET ~/insights", InsightQuery, Page[Insight])
    edit_insight = of_two("PATCH ~/insights/{id}", InsightEdit, Insight, True)
    delete_insight = of_two("DELETE ~/insights/{id}", Nothing, NoneType)

    delete_turn = of_two("DELETE ~/turns/{id}", Deletion, Receipt)
    restore_turn = of_two("POST ~/turns/{id}/restore", Nothing, Receipt)
    delete_conversation = of_two("DELETE ~/conversations/{id}", Deletion, Receipt)
    restore_conversation = of_two("POST ~/conversations/{id}/restore", Nothing, Receipt)
    delete_channel = of_two("DELETE ~/channels/{id}", Deletion, Receipt)
    delete_fact = of_two("DELETE ~/facts/{id}", Deletion, Receipt)
    restore_fact = of_two("POST ~/facts/{id}/restore", Nothing, Receipt)
    delete_entity = of_two("DELETE ~/entities/{id}", Deletion, Receipt)
    restore_entity = of_two("POST ~/entities/{id}/restore", Nothing, Receipt)
    delete_document = of_two("DELETE ~/documents/{id}", Deletion, Receipt)
    restore_document = of_two("POST ~/documents/{id}/restore", Nothing, Receipt)
    list_trash = of_one("GET ~/trash", Paging, Page[Trashed])
    forget = of_one("POST ~/forget", ForgetRequest, Forgotten)
    erase_user = of_one("DELETE ~", Confirmation, Receipt)

    list_audit = of_one("GET ~/audit", AuditQuery, Page[AuditEntry])
    list_dead_letters = of_one("GET ~/dead-letters", Paging, Page[DeadLetter])
    get_dead_letter = of_two("GET ~/dead-letters/{id}", Nothing, DeadLetter)
    replay_dead_letter = of_two("POST ~/dead-letters/{id}/replay", Replay, Replayed)
    drop_dead_letter = of_two("DELETE ~/dead-letters/{id}", Nothing, NoneType)

    get_caller = of_system("GET /v1/caller", Nothing, Caller)
    list_users = of_system("GET /v1/users", Paging, Page[KnownUser])
    issue_key = of_system("POST /v1/keys", NewKey, IssuedKey)
    list_keys = of_system("GET /v1/keys", Nothing, Page[Key])
    revoke_key = of_one("DELETE /v1/keys/{key}", Nothing, Key, True)
    list_all_dead_letters = of_system("GET /v1/dead-letters", Paging, Page[DeadLetter])
    get_any_dead_letter = of_one("GET /v1/dead-letters/{id}", Nothing, DeadLetter)
    replay_any_dead_letter = of_one("POST /v1/dead-letters/{id}/replay", Replay, Replayed)
    drop_any_dead_letter = of_one("DELETE /v1/dead-letters/{id}", Nothing, NoneType)
    get_whole_backlog = of_system("GET /v1/backlog", Nothing, Backlog)
    list_all_audit = of_system("GET /v1/audit", AuditQuery, Page[AuditEntry])
    list_jobs = of_system("GET /v1/jobs", Nothing, Page[Job])
    run_job = of_one("POST /v1/jobs/{job}/run?", JobOptions, Job)
    rebuild_graph = of_system("POST /v1/graph/rebuild?", ForUser, Queued, True)
    list_graph_health = of_system("GET /v1/graph/health", Nothing, Page[GraphHealth])
    run_cypher = of_system("POST /v1/cypher", CypherRequest, CypherResult, True)
    reprocess_all_turns = of_system("POST /v1/reprocess", Nothing, Queued, True)
    reembed = of_system("POST /v1/reembed?", ForUser, Reembedded, True)
    list_llm_usage = of_system("GET /v1/llm-usage", Nothing, Page[LlmUsage])
    list_settings = of_system("GET /v1/settings", Nothing, Page[Setting])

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
        edit = given(checked(DocumentEdit, name=name, text=text))
        return self._exchange(
            Call("PATCH", user_path(user, f"/documents/{segment(id)}"), edit, {"wait": wait}), Document
        )

    @operation
    def estimate_document(
        self, user: str, file: File, *, name: str | None = None, encoding: str | None = None
    ) -> Steps[Estimate]:
        """How long the same upload would take."""
        return self._exchange(_upload(user, "/documents/estimate", file, name, encoding=encoding), Estimate)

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
