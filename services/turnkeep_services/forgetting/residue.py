"""What an erasure must also reach beyond turns, facts and entities: all that was made from them."""

from collections.abc import Callable
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.erasure import ErasedTurnRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.turns import DEFAULT_CONVERSATION
from turnkeep_services.core.change import Change
from turnkeep_services.forgetting import in_redis, wording
from turnkeep_services.forgetting.blanking import BLANK
from turnkeep_services.forgetting.erased_names import Names
from turnkeep_services.forgetting.selection import Selection, derive_note_id
from turnkeep_services.intake import identity, parsing
from turnkeep_services.memory.summaries import rewrite
from turnkeep_services.patterns import strategies


def clear_residue(
    change: Change,
    chosen: Selection,
    turns: list[ErasedTurnRow],
    facts: set[UUID],
    names: Names,
    said: list[str],
) -> None:
    """`facts` lost a claim. `names` are erased everywhere; `said` is what the erased facts and turns said."""
    tx = change.tx
    phrases = wording.Phrases(chosen.phrases, chosen.spared.names)
    quoted = wording.Phrases(words for words in said if len(words) > 2 or not words.isascii())

    def is_erased(text: str) -> bool:
        return bool(names.spans(text) or phrases.search(text))

    notes = [note for note in tx.rows(queries.erasure.note_texts) if derive_note_id(note) not in chosen.spared.texts]

    def holding(kind: str) -> list[str]:
        return [note["key"] for note in notes if note["kind"] == kind and is_erased(note["text"])]

    doomed = list(map(UUID, holding("insight")))
    change.removed["insights"] += tx.run(queries.erasure.delete_citing_insights, facts=list(facts)) + tx.run(
        queries.erasure.delete_insights, ids=doomed
    )
    # An entity's own name is in its summary whatever was erased.
    implicated = [
        note
        for note in notes
        if note["kind"] == "summary"
        and (
            is_erased(note["text"])
            or (UUID(note["key"]) in change.stale_summaries and quoted.search(note["text"].replace(note["name"], "")))
        )
    ]
    change.stale_summaries.update(tx.column(queries.erasure.delete_channel_notes, ids=list(chosen.channels)))
    dropped = tx.row(
        queries.erasure.delete_summaries,
        facts=list(facts),
        entities=list(change.stale_summaries),
        renamed=[UUID(note["key"]) for note in implicated] + tx.column(queries.erasure.changed_entities),
    )
    change.removed.update(summaries=len(dropped["entities"]), summary_revisions=dropped["revisions"])
    change.stale_summaries.update(dropped["entities"])
    change.project("entity", dropped["entities"])

    def is_erased_or_quotes(text: str) -> bool:
        return is_erased(text) or bool(quoted.search(text))

    change.removed["notes"] += tx.run(queries.erasure.delete_notes, keys=holding("note"))
    tx.run(queries.erasure.unname_documents, ids=list(map(UUID, holding("document"))), blank=BLANK)
    erased = [note["text"] for note in notes if is_erased(note["text"]) or note in implicated]
    tx.run(queries.erasure.bury, digests=[identity.digest_words(change.user, text) for text in erased])
    tx.run(queries.erasure.bury_documents, ids=list(chosen.conversations))
    _dead_letters(change, chosen, {row["id"] for row in turns}, is_erased_or_quotes)
    in_channels = {row["conversation_id"] for row in turns if row["channel_id"] in chosen.channels}
    in_redis.erase(change, chosen.conversations | in_channels, is_erased_or_quotes)
    _delete_rewordings(change, is_erased)
    _containers(change, chosen, turns)
    strategies.learn_strategies(change)
    rewrite.rewrite_now(change)


def _dead_letters(change: Change, chosen: Selection, turns: set[UUID], is_erased: Callable[[str], bool]) -> None:
    doomed = []
    for letter in change.tx.rows(queries.erasure.dead_letters):
        if letter["id"] in chosen.spared.texts:
            continue
        raw = letter["raw"] or b""
        conversation = ids.conversation_id(
            change.user, parsing.guess_field(raw, "conversation") or DEFAULT_CONVERSATION
        )
        channel = ids.channel_id(change.user, parsing.guess_field(raw, "channel") or GLOBAL_CHANNEL)
        inside = bool(raw) and (conversation in chosen.conversations or channel in chosen.channels)
        # JSON may spell a letter as an escape, so the words are looked for both ways.
        texts = (raw.decode(errors="replace"), parsing.unescaped(raw))
        if inside or letter["turn_id"] in turns or any(map(is_erased, texts)):
            doomed.append(letter)
    change.tx.run(
        queries.erasure.bury, digests=[identity.digest_bytes(letter["raw"]) for letter in doomed if letter["raw"]]
    )
    change.removed["dead_letters"] += change.tx.run(
        queries.erasure.delete_dead_letters, ids=[letter["id"] for letter in doomed]
    )


def _delete_rewordings(change: Change, is_erased: Callable[[str], bool]) -> None:
    """Delete the LLM's summaries that hold erased words. It may have used words that no turn of theirs has."""
    rewordings = change.tx.rows(queries.conversation_summaries.rewordings, ids=None)
    holding = [row["conversation_id"] for row in rewordings if is_erased(row["text"] or "")]
    change.tx.run(queries.conversation_summaries.delete_rewordings, ids=holding, turns=[])


def _containers(change: Change, chosen: Selection, turns: list[ErasedTurnRow]) -> None:
    conversations = chosen.conversations | {row["conversation_id"] for row in turns}
    channels = chosen.channels | {row["channel_id"] for row in turns}
    change.project("turn", (row["id"] for row in turns))
    change.project("conversation", conversations)
    change.project("channel", channels)
    change.removed["conversations"] += change.tx.run(
        queries.erasure.delete_empty_conversations, ids=list(conversations), named=list(chosen.conversations)
    )
    change.removed["channels"] += change.tx.run(
        queries.erasure.delete_empty_channels, ids=list(channels), named=list(chosen.channels)
    )
