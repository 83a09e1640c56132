"""Every setting, read from TURNKEEP_* environment variables."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from turnkeep_schemas.recall import Fusion, Technique

AuditLevel = Literal["off", "writes", "reads", "verbose"]

DEFAULT_EMBEDDER = "Xenova/all-MiniLM-L6-v2"


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="TURNKEEP_", env_ignore_empty=True, use_attribute_docstrings=True, hide_input_in_errors=True
    )

    home: Path | None = None
    """Where the local stack keeps its data. Default: `turnkeep` in the user's data folder."""
    cache: Path | None = None
    """Where servers and the parser are installed. Default: `turnkeep` in the user's cache folder."""
    url: str | None = None
    """The API that commands and clients talk to."""
    api_key: str | None = Field(None, repr=False)
    """The key that clients send. To a server it is the root key: admin, for all users."""
    postgres_url: str | None = Field(None, repr=False)
    """A Postgres 14 or newer with pgvector 0.6, or a pooler in front of one. Unset, `turnkeep up` runs its own."""
    postgres_schema: str | None = Field(None, max_length=63)
    """The schema for Turnkeep's tables. Default: the one that they are in, or `turnkeep` in a new database."""
    redis_url: str | None = Field(None, repr=False)
    """A Redis 6.2 or newer, or a Valkey, with `appendfsync always`. Unset, `turnkeep up` runs its own."""
    neo4j_url: str | None = None
    """A Neo4j 5.26 or newer. Unset, `turnkeep up` runs its own."""
    neo4j_user: str = "neo4j"
    """Its user."""
    neo4j_password: str | None = Field(None, repr=False)
    """Its password."""
    flower_url: str | None = Field(None, repr=False)
    """Flower's address, with the user and password that it asks for."""
    exported: str = ""
    """Written by `turnkeep env`: marks the values it printed as the local stack's own."""
    host: str = "127.0.0.1"
    """The address that the API and Flower listen on."""
    port: int | None = Field(None, ge=1, le=65535)
    """The API's port. Default: 8765, or a free one when `turnkeep up` finds that taken."""
    mcp_origins: list[str] = []
    """Web origins that may call `/mcp`, besides this machine's own, as JSON: `["https://chat.example.com"]`."""
    maven_repository: str | None = None
    """A mirror to download Neo4j from, in place of Maven Central."""
    conda_channel: str = "conda-forge"
    """The channel, or its mirror, that Postgres, Redis, Java and the parser come from."""

    extract_processes: int | None = Field(None, ge=1)
    """Processes of the local extract worker, about 500 MB each. Default: half the cores, at most 4."""
    memory_processes: int = Field(2, ge=1)
    """Processes of the local worker that consolidates and summarizes."""
    batch_turns: int = Field(64, ge=1, le=1000)
    """The most turns that one extract task takes."""
    max_attempts: int = Field(5, ge=1)
    """Attempts at a stage before a turn becomes a dead letter."""
    retry_seconds: float = Field(2, ge=0)
    """The wait after a first failed attempt; it doubles each time."""
    max_backlog: int = Field(100_000, ge=1, le=10**9)
    """Turns of one user that may wait for extraction. Beyond that, HTTP answers 429."""
    backlog_alert_seconds: float = Field(300, gt=0, le=10**9)
    """How long work may wait before `/health` turns red."""
    wait_seconds: float = Field(60, gt=0)
    """How long `wait=true` waits before it answers 202."""
    sweep_seconds: float = Field(900, gt=0)
    """How often beat runs the sweep. The consumer also runs it every few seconds."""
    hourly_seconds: float = Field(3600, gt=0)
    """How often the hourly jobs run."""
    daily_seconds: float = Field(86_400, gt=0)
    """How often the daily jobs run."""

    llm_url: str | None = None
    """An OpenAI-compatible endpoint, such as `http://localhost:11434/v1`. Unset, no LLM is used."""
    llm_model: str | None = None
    """Needed unless the endpoint lists exactly one model."""
    llm_api_key: str | None = Field(None, repr=False)
    """Sent to that endpoint as a bearer key."""
    llm_seconds: float = Field(60, gt=0, le=120)
    """How long to wait for one reply."""
    llm_max_tokens: int = Field(4096, ge=1)
    """The most that one reply may take."""
    llm_extra: dict[str, Any] = {}
    """Further fields for each request, as JSON: `{"reasoning_effort": "none"}`. A null leaves one of ours out."""

    embedder: str = DEFAULT_EMBEDDER
    """The embedding model: the default, a sentence-transformers model by name or folder, or the endpoint's."""
    embedder_url: str | None = None
    """An OpenAI-compatible endpoint that serves `TURNKEEP_EMBEDDER`. Unset, the model runs here."""
    embedder_api_key: str | None = Field(None, repr=False)
    """Sent to that endpoint as a bearer key."""
    embedder_batch: int = Field(64, ge=1, le=2048)
    """The most texts in one request to that endpoint. If it refuses that many, fewer are sent."""
    embedder_query_prefix: str | None = None
    """Put before each question. Default: what the model asks for."""
    embedder_passage_prefix: str | None = None
    """Put before each stored text. Default: what the model asks for."""
    parser_path: Path | None = None
    """A folder with spaCy's `en_core_web_md`, for machines that cannot download it."""
    entity_types: dict[str, str] = {}
    """Entity types for every user, as JSON: `{"patient": "person"}`."""
    single_attributes: list[str] = []
    """Attributes that hold one value for every user, as JSON: `["ward"]`."""
    half_life_days: float = Field(90, gt=0, le=36_500)
    """Days unused in which the weight of an ordinary fact halves."""
    archive_below: float = Field(0.10, ge=0, le=1)
    """The weight under which a fact is archived."""
    promotion_recalls: int = Field(5, ge=1, le=1_000_000)
    """Recalls after which a channel's fact moves to `_global`."""
    promotion_conversations: int = Field(3, ge=1, le=1_000_000)
    """Or conversations in which it was said."""
    promotion_confidence: float = Field(0.85, ge=0, le=1)
    """Its confidence from then on."""
    insight_facts: int = Field(3, ge=2)
    """Facts, and conversations, that make a theme an insight."""
    pin_days: float = Field(7, gt=0, le=36_500)
    """How long a summary's hand-set wording stays."""
    idle_days: float = Field(90, gt=0, le=36_500)
    """Days without a new turn after which a conversation is archived."""
    trash_days: float = Field(30, ge=0, le=36_500)
    """Days in the trash before erasure."""
    document_trash_days: float = Field(7, ge=0, le=36_500)
    """The same for documents."""
    document_seconds: float = Field(180, gt=0, le=86_400)
    """How long reading a document, and then processing it, may each take. A long one gets more time to process."""
    context_tokens: int = Field(2000, ge=1, le=1_000_000)
    """The budget for `context` when a request names none."""
    recall_min_relevance: float = Field(0.2, ge=0, le=1)
    """A recall leaves out items that are less relevant than this, unless it names another value."""
    recall_techniques: dict[Technique, bool] = {}
    """Techniques to switch on or off, as JSON: `{"rerank": true}`. All but `rerank` and `hyde` are on."""
    recall_fusion: Fusion = "scores"
    """How keyword and vector search are joined: by weighted `scores`, or by reciprocal `ranks`."""
    recall_hops: int = Field(1, ge=1, le=2)
    """Hops in the graph from an entity that the question names."""
    recall_held_turns: int = Field(12_000, ge=1)
    """A user with up to this many turns is searched in memory, and a larger one in Postgres."""
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    """The cross-encoder for `rerank`, by name or folder."""
    recall_model_seconds: float = Field(3, gt=0)
    """How long a recall waits for the LLM, and for an embedding endpoint."""
    working_memory_seconds: int = Field(86_400, ge=1)
    """How long a conversation's working memory outlives its last change."""
    synopsis_seconds: int = Field(3600, ge=1)
    """How long a synopsis is cached while its facts stay the same."""

    redact_secrets: bool = False
    """Take passwords, PINs, tokens, private keys and card numbers out of what arrives, before it is stored."""
    audit_level: AuditLevel = "writes"
    """`off`, `writes`, `reads` (also who read what) or `verbose` (also each stage and each hit)."""
    audit_retention_days: int = Field(365, ge=0)
    """Audit partitions older than this are dropped; 0 keeps them for good."""
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"
    """The least severe messages that are logged."""

    @property
    def vector_space(self) -> str:
        """Stored with each vector. Only vectors that agree in it can be compared."""
        return f"{self.embedder}|{self.embedder_passage_prefix}" if self.embedder_passage_prefix else self.embedder


ADJUSTABLE = (
    "half_life_days", "archive_below", "promotion_recalls", "promotion_conversations", "promotion_confidence",
    "insight_facts", "pin_days", "idle_days", "trash_days", "document_trash_days", "document_seconds",
    "context_tokens", "recall_min_relevance",
    "recall_techniques", "recall_fusion", "recall_hops", "audit_level", "max_backlog",
    "backlog_alert_seconds",
)  # fmt: skip
"""Settings that can be changed while the system runs."""
