"""Finding everything about a name or a phrase, less what the caller leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.database import Transaction
from turnkeep_infra.postgres.queries.erasure import ClaimTextRow, EntityNamesRow, TurnTextRow
from turnkeep_schemas.base import storable
from turnkeep_schemas.forgetting import MatchedItem
from turnkeep_services.forgetting import selection, sentences, wording
from turnkeep_services.forgetting.blanking import SpanIndex
from turnkeep_services.forgetting.erased_names import collect_names, list_names
from turnkeep_services.forgetting.selection import Selection, Spared
from turnkeep_services.intake import parsing

_SHOWN_CHARS = 200


@dataclass
class Found:
    chosen: Selection
    items: list[MatchedItem] = field(default_factory=list)
    """The same things, as the preview lists them."""


class Search:
    """One search for the phrase. `entities` and `claims` are all of the user's."""

    def __init__(
        self,
        tx: Transaction,
        user_name: str,
        phrase: str,
        permanent: bool,
        entities: Sequence[EntityNamesRow],
        claims: Sequence[ClaimTextRow],
        spared: Spared,
    ) -> None:
        self._tx = tx
        self._permanent = permanent
        self._claims = claims
        self._spared = spared
        self._chosen = Selection(phrases=[phrase], spared=spared)
        self._phrases = wording.Phrases([phrase], spared.names)
        self._named = [entity for entity in entities if self._is_named(entity)]
        self._chosen.entities = {entity["id"] for entity in self._named} - spared.mentioned
        # Only an erasure takes an entity's other names out of the turns.
        self._names = collect_names(entities, self._chosen.entities if permanent else (), user_name)
        self._following: dict[UUID, SpanIndex] = {}
        """For each turn, the sentences that go on about the phrase without holding it."""

    def run(self) -> Found:
        entities = [describe_entity(entity) for entity in self._named if entity["id"] in self._chosen.entities]
        turns = [item for turn in selection.every_turn(self._tx) if (item := self._take_turn(turn))]
        return Found(self._chosen, [*entities, *self._take_facts(), *turns, *self._list_texts()])

    def _is_named(self, entity: EntityNamesRow) -> bool:
        return not entity["is_user"] and entity["id"] not in self._spared.entities and self._holds(list_names([entity]))

    def _holds(self, *values: object) -> bool:
        return any(map(self._phrases.search, wording.strings(list(values))))

    def _take_turn(self, turn: TurnTextRow) -> MatchedItem | None:
        """An erasure blanks the sentences of a turn, and keeps the rest. The trash can only take it whole."""
        key, content = turn["id"], turn["content"]
        has_spared_words = key in self._spared.spans
        if key in self._spared.turns or (has_spared_words and not self._permanent):
            return None
        hits = self._spared.drop_spared(key, self._phrases.spans(content))
        is_labelled = self._holds(turn["speaker"], turn["metadata"], turn["tools"], selection.given_words(turn))
        if not (hits or is_labelled or self._spared.drop_spared(key, self._names.spans(content))):
            return None
        shown = content
        if not self._permanent:
            self._chosen.turns.add(key)
        elif hits:
            passage = sentences.find_passage(content, hits)
            self._chosen.sentences[key] = sorted(passage.holding + passage.following)
            self._following[key] = SpanIndex(passage.following)
            shown = " … ".join(content[start:end].strip() for start, end in self._chosen.sentences[key])
        return MatchedItem(kind="turn", id=turn["name"], text=shown[:_SHOWN_CHARS])

    def _take_facts(self) -> list[MatchedItem]:
        mentioning = set(self._tx.column(queries.trash.facts_of_entities, ids=[row["id"] for row in self._named]))
        texts: dict[UUID, str] = {}
        for claim in self._claims:
            fact = claim["fact_id"]
            if fact not in self._spared.facts and (fact in mentioning or self._is_about_it(claim)):
                texts[fact] = claim["text"]
        self._chosen.facts.update(texts)
        return [MatchedItem(kind="fact", id=str(fact), text=text) for fact, text in texts.items()]

    def _is_about_it(self, claim: ClaimTextRow) -> bool:
        following = self._following.get(claim["turn_id"])
        if following and following.overlaps((claim["span_start"], claim["span_end"])):
            return True
        return self._holds(claim["text"], claim["labels"]) or bool(self._names.spans(claim["text"]))

    def _list_texts(self) -> list[MatchedItem]:
        """List the words outside any turn. They have no trash, and an erasure finds them again by the phrase."""
        if not self._permanent:
            return []
        texts = [
            MatchedItem(kind=note["kind"], id=str(selection.derive_note_id(note)), text=note["text"][:_SHOWN_CHARS])
            for note in self._tx.rows(queries.erasure.note_texts)
            if self._is_erased(note["text"])
        ]
        for letter in self._tx.rows(queries.erasure.dead_letters):
            if self._is_erased(text := parsing.unescaped(letter["raw"] or b"")):
                texts.append(MatchedItem(kind="dead_letter", id=str(letter["id"]), text=storable(text[:_SHOWN_CHARS])))
        return [item for item in texts if UUID(item.id) not in self._spared.texts]

    def _is_erased(self, text: str) -> bool:
        return self._phrases.search(text) or bool(self._names.spans(text))


def describe_entity(entity: EntityNamesRow) -> MatchedItem:
    return MatchedItem(kind="entity", id=str(entity["id"]), text=entity["name"])
