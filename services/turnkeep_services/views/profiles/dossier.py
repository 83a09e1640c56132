"""A profile arranged as a card, with what is most pressing first."""

import json
import logging
from collections import defaultdict
from typing import Literal
from uuid import UUID

from pydantic import BaseModel

from turnkeep_infra.models.llm import Llm, LlmError
from turnkeep_schemas import ids
from turnkeep_schemas.base import storable
from turnkeep_schemas.facts import Fact
from turnkeep_schemas.profiles import Dossier, DossierLine, DossierSection, Profile, ProfileQuery
from turnkeep_services.core import prompts
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import scope
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.language import date_wording, wordlists
from turnkeep_services.lookup.channels import read_view
from turnkeep_services.memory.summaries import compose
from turnkeep_services.views.cache import get_or_compute
from turnkeep_services.views.profiles import name_search, profile

_CACHED_SECONDS = 86_400
_FIRST = ("money", "dates", "promises")
_MONEY, _PROMISES = wordlists.pattern("dossiers", "money"), wordlists.pattern("dossiers", "promises")
_SECTIONS = {title: set(wordlists.split(keys)) for title, keys in wordlists.load("dossiers")["sections"].items()}
_LAYOUTS = wordlists.load("dossiers")["layouts"]
_DATED = ("birthday", "birthdate", "anniversary", "deadline")
_REST = "Also"
_MOST_LINE_CHARS = 1000

log = logging.getLogger(__name__)


class CardLine(BaseModel):
    text: str
    facts: list[int]


class CardSection(BaseModel):
    title: str
    topic: Literal["money", "dates", "promises", "other"]
    lines: list[CardLine]


class Card(BaseModel):
    sections: list[CardSection]


def get_dossier(runtime: Runtime, name: str, query: ProfileQuery, origin: Origin) -> Dossier:
    with read_view(runtime, name, query.channel, origin, "dossier") as tx:
        entity, _ = profile.choose_entity(tx, query)
    key, user = (entity, query.channel, query.limit, bool(runtime.llm)), ids.user_id(name)
    return get_or_compute(runtime, user, key, _CACHED_SECONDS, Dossier, lambda: _write(runtime, user, entity, query))


def _write(runtime: Runtime, user: UUID, entity: UUID, query: ProfileQuery) -> Dossier:
    with runtime.db.snapshot(**scope(user)) as tx:
        found = profile.build_profile(tx, entity, query, [])
    relationship = name_search.relationship(
        {"roles": found.entity.roles, "base_type": found.entity.base_type, "is_user": found.entity.is_user}
    )
    composed = _by_llm(runtime.llm, found, relationship) if runtime.llm and found.facts else None
    sections = composed or _by_rule(found, relationship)
    if found.reading:
        sections.append(DossierSection(title="Your reading", lines=[DossierLine(text=found.reading, facts=[])]))
    return Dossier(
        entity=entity,
        name=found.entity.name,
        relationship=relationship,
        sections=sections,
        author="llm" if composed else "rules",
        written_at=runtime.clock(),
    )


def _wording(fact: Fact) -> str:
    offset = fact.occurred_at.utcoffset()
    dated = date_wording.DatedText(
        text=fact.text,
        occurred_at=fact.occurred_at,
        precision=fact.precision,
        utc_offset=int(offset.total_seconds()) if offset else 0,
    )
    text = compose.as_sentence(date_wording.with_date(dated))
    return f"{fact.speaker}: {text}" if fact.speaker else text


def _title(fact: Fact, tasks: set[UUID], layout: list[str]) -> str:
    if profile.AMOUNT.search(fact.text) or _MONEY.search(fact.text):
        return "Money"
    if fact.id in tasks or _PROMISES.search(fact.text):
        return "Promises"
    if fact.attribute in _DATED or (fact.precision and fact.tense == "future"):
        return "Dates"
    fitting = (title for key in (fact.attribute, fact.kind, fact.domain) for title in layout if key in _SECTIONS[title])
    return next(fitting, _REST)


def _by_rule(found: Profile, relationship: str) -> list[DossierSection]:
    layout, tasks = _LAYOUTS.get(relationship, _LAYOUTS["thing"]), {task.id for task in found.open_tasks}
    lines = defaultdict(list)
    for fact in found.facts:
        lines[_title(fact, tasks, layout)].append(DossierLine(text=_wording(fact), facts=[fact.id]))
    titles = [*map(str.capitalize, _FIRST), *layout, _REST]
    return [DossierSection(title=title, lines=lines[title]) for title in titles if lines[title]]


def _by_llm(llm: Llm, found: Profile, relationship: str) -> list[DossierSection] | None:
    """None if it fails, or if any line rests on no fact that it was given."""
    numbered = dict(enumerate(found.facts, 1))
    material = {
        "entity": found.entity.name,
        "relationship": relationship,
        "facts": {n: _wording(f) for n, f in numbered.items()},
    }
    try:
        card = llm.ask("dossier", prompts.DOSSIER, json.dumps(material, ensure_ascii=False), Card)
        lines = [line for section in card.sections for line in section.lines]
        if not lines or not all(
            line.facts and numbered.keys() >= set(line.facts) and 0 < len(line.text) <= _MOST_LINE_CHARS
            for line in lines
        ):
            raise LlmError("a line of its card rests on no fact")
    except LlmError as error:
        log.warning("the LLM did not write a dossier", extra={"fields": {"reason": str(error)}})
        return None
    return [
        DossierSection(
            title=storable(section.title[:100]),
            lines=[
                DossierLine(text=storable(line.text), facts=[numbered[n].id for n in line.facts])
                for line in section.lines
            ],
        )
        for section in sorted(card.sections, key=lambda section: (*_FIRST, "other").index(section.topic))
        if section.lines
    ]
