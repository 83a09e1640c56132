"""The user in a few lines, for the top of a prompt."""

import re
from bisect import bisect_left
from collections import Counter
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.facts import WeighedFactRow
from turnkeep_infra.postgres.queries.overview import FactOutlineRow
from turnkeep_schemas import ids
from turnkeep_schemas.overview import Synopsis, SynopsisQuery
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language.secrets import mask_secrets
from turnkeep_services.lookup import current_facts
from turnkeep_services.lookup.filters import Filter
from turnkeep_services.memory.doubts import put_later_first
from turnkeep_services.memory.summaries import compose
from turnkeep_services.personal import notes
from turnkeep_services.recall import context
from turnkeep_services.views.cache import get_or_compute

# A fact about someone else counts for less, and so does each further one of the same domain.
_ABOUT_OTHERS, _SAME_DOMAIN = 0.6, 0.85
_LEAST_TOKENS_OF_A_FACT = 4
_SHARE_OF_NOTES = 0.7


def get_synopsis(runtime: Runtime, name: str, query: SynopsisQuery) -> Synopsis:
    user = ids.user_id(name)
    key, seconds = (query.channel, query.max_tokens), runtime.settings.synopsis_seconds
    return get_or_compute(runtime, user, key, seconds, Synopsis, lambda: _write(runtime, user, query))


def load_telling_facts(
    runtime: Runtime, user: UUID, channel: str, count: int, wanted: Filter | None = None
) -> list[WeighedFactRow]:
    """The facts that say most about the user, the most telling first."""
    with runtime.db.snapshot(user=user) as tx:
        outlines = current_facts.load_outlines(tx, channel)
        if wanted:
            passing = wanted.find_among(tx, (row["id"] for row in outlines))
            outlines = [row for row in outlines if row["id"] in passing]
        telling = _most_telling(outlines, tx.value(queries.overview.user_entity))
        facts = current_facts.load_in_full(tx, telling[:count], channel)
        return put_later_first(facts, current_facts.load_later_facts(tx, facts))


def _write(runtime: Runtime, user: UUID, query: SynopsisQuery) -> Synopsis:
    facts = load_telling_facts(runtime, user, query.channel, query.max_tokens // _LEAST_TOKENS_OF_A_FACT)
    with runtime.db.autocommit(user=user) as tx:
        written = notes.on_the_user(tx)
    room, cited, first = context.room_in(query.max_tokens), [], []
    for note in written:
        if line := _within(
            f"- [{note.kind}] {' '.join(mask_secrets(note.text).split())}",
            int(_SHARE_OF_NOTES * context.room_in(query.max_tokens) / len(written)),
        ):
            first.append(line)
            room -= context.tokens(context.one_line(line)) + 1
    domains: dict[str, list[str]] = {}
    listed_under: dict[UUID | None, str] = {}
    offered = {fact["id"] for fact in facts}
    for fact in facts:
        later = fact["maybe_superseded_by"]
        if later in offered and later not in listed_under:
            continue
        # It goes on the later fact's line, so that it cannot come first.
        domain = listed_under.get(later, fact["domain"])
        sentence, heading = _sentence(fact), "" if domain in domains else f"- [{domain}]"
        size = context.tokens(context.one_line(f"{heading} {sentence}")) + bool(heading)
        if size <= room and sentence not in domains.get(domain, ()):
            room -= size
            domains.setdefault(domain, []).append(sentence)
            listed_under[fact["id"]] = domain
            cited.append(fact["id"])
    lines = first + [f"- [{domain}] {' '.join(sentences)}" for domain, sentences in domains.items()]
    # A domain or a speaker may have a line break in its name.
    lines = [" ".join(line.split()) for line in lines]
    block = context.wrapped([context.one_line(line) for line in lines])
    return Synopsis(text="\n".join(lines), context=block, facts=cited, written_at=runtime.clock())


def _within(line: str, room: int) -> str:
    """Cut if need be, at a word where there is one near. Empty if hardly anything would be left."""

    def too_long(text: str) -> bool:
        return context.tokens(context.one_line(text)) >= room

    if not too_long(line):
        return line
    end = bisect_left(range(len(line)), True, key=lambda at: too_long(f"{line[:at]}…")) - 1
    heading, _, kept = line[: max(end, 0)].partition("] ")
    kept = re.sub(r" [^ ]{0,20}$", "", kept)
    return f"{heading}] {kept}…" if kept else ""


def _most_telling(outlines: list[FactOutlineRow], me: UUID | None) -> list[FactOutlineRow]:
    taken: Counter[str] = Counter()
    scored = []
    for row in sorted(outlines, key=lambda row: row["subject_id"] != me):
        own = 1 if row["subject_id"] == me else _ABOUT_OTHERS
        scored.append((own * row["importance"] * row["weight"] * _SAME_DOMAIN ** taken[row["domain"]], row))
        taken[row["domain"]] += 1
    return [row for _, row in sorted(scored, key=lambda pair: -pair[0])]


def _sentence(fact: WeighedFactRow) -> str:
    text = compose.state_fact(fact)
    return f"{fact['speaker']}: {text}" if fact["speaker"] else text
