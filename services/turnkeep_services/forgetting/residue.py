"""What an erasure must also reach beyond turns, facts and entities: all that was made from them."""

from uuid import UUID

from turnkeep_infra.postgres.database import Row
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.turns import DEFAULT_CONVERSATION
from turnkeep_services.change import Change
from turnkeep_services.forgetting.selection import Selection, matcher
from turnkeep_services.intake import parsing
from turnkeep_services.patterns import strategies
from turnkeep_services.summaries import rewrite


def clear(
    change: Change, chosen: Selection, turns: list[Row], facts: set[UUID], names: list[str], said: list[str]
) -> None:
    """`facts` lost a claim. `names` are erased everywhere; `said` is what the erased facts said."""
    tx = change.tx
    pattern = matcher(names)
    notes = [note for note in tx.rows("erasure.notes") if pattern.search(note["text"])] if names else []
    change.removed["insights"] += tx.run("erasure.insights", facts=list(facts), all=True)
    change.removed["insights"] += tx.run(
        "erasure.delete_insights", ids=[UUID(n["key"]) for n in notes if n["kind"] == "insight"]
    )
    change.stale_summaries.update(UUID(note["key"]) for note in notes if note["kind"] == "summary")
    change.stale_summaries.update(tx.column("erasure.channel_notes", ids=list(chosen.channels)))
    dropped = tx.row(
        "erasure.summaries",
        facts=list(facts),
        entities=list(change.stale_summaries),
        renamed=tx.column("erasure.changed_entities"),
    )
    change.removed.update(summaries=len(dropped["entities"]), summary_revisions=dropped["revisions"])
    change.stale_summaries.update(dropped["entities"])
    change.project("entity", dropped["entities"])
    _dead_letters(change, chosen, {row["id"] for row in turns}, names + said)
    _containers(change, chosen, turns)
    strategies.learn(change)
    rewrite.at_once(change)


def _dead_letters(change: Change, chosen: Selection, turns: set[UUID], phrases: list[str]) -> None:
    pattern = matcher(phrase for phrase in phrases if len(phrase) > 2 or not phrase.isascii())
    doomed = []
    for letter in change.tx.rows("erasure.dead_letters"):
        raw = letter["raw"] or b""
        conversation = ids.conversation_id(
            change.user, parsing.guess_field(raw, "conversation") or DEFAULT_CONVERSATION
        )
        channel = ids.channel_id(change.user, parsing.guess_field(raw, "channel") or GLOBAL_CHANNEL)
        inside = bool(raw) and (conversation in chosen.conversations or channel in chosen.channels)
        # JSON may spell a letter as an escape, so the words are looked for both ways.
        texts = (raw.decode(errors="replace"), parsing.unescaped(raw))
        if inside or letter["turn_id"] in turns or any(map(pattern.search, texts)):
            doomed.append(letter["id"])
    change.removed["dead_letters"] += change.tx.run("erasure.delete_dead_letters", ids=doomed)


def _containers(change: Change, chosen: Selection, turns: list[Row]) -> None:
    conversations = chosen.conversations | {row["conversation_id"] for row in turns}
    channels = chosen.channels | {row["channel_id"] for row in turns}
    change.project("turn", (row["id"] for row in turns))
    change.project("conversation", conversations)
    change.project("channel", channels)
    change.removed["conversations"] += change.tx.run("erasure.empty_conversations", ids=list(conversations))
    change.removed["channels"] += change.tx.run(
        "erasure.empty_channels", ids=list(channels), named=list(chosen.channels)
    )
