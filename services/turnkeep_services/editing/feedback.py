"""Feedback on a conversation: which memories helped, which were wrong, and what is missing."""

from turnkeep_infra.postgres import queries
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL, Page, Paging
from turnkeep_schemas.facts import StoredDetails
from turnkeep_schemas.feedback import Feedback, NewFeedback
from turnkeep_schemas.turns import Turn
from turnkeep_services.core import paging
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.editing import facts as editing
from turnkeep_services.forgetting import selection
from turnkeep_services.intake import accept, identity
from turnkeep_services.lookup import facts
from turnkeep_services.memory.weights import reweigh_fact

# What each sentiment does to the weight of a fact that was used: a factor, a gain, and a count of uses.
_EFFECTS = {"positive": (1, 1, 1), "neutral": (1, 0.1, 0), "negative": (0.5, 0, 0)}


def log_feedback(runtime: Runtime, name: str, conversation: str, given: NewFeedback, origin: Origin) -> Feedback:
    with changing(runtime, ids.user_id(name), origin) as change:
        tx = change.tx
        key = selection.select_item(tx, "conversation", conversation).id
        used, expanded = ([facts.find_fact(tx, fact)["id"] for fact in named] for named in (given.used, given.expanded))
        factor, gain, uses = _EFFECTS[given.sentiment]
        reweigh_fact(change, list({*used, *expanded}), factor=factor, gain=gain, uses=uses)

        channel = given.channel or tx.value(queries.conversations.latest_channel, id=key) or GLOBAL_CHANNEL
        turns = [Turn(content=text, conversation=conversation, channel=channel) for text in given.suggested_facts]
        for correction in given.corrections:
            wrong = facts.find_fact(tx, correction.fact)
            editing.record_verdict(change, editing.find_stored_fact(change, wrong["id"]), "retracted", None, "caller")
            if correction.text:
                turns.append(
                    Turn(
                        content=correction.text,
                        conversation=conversation,
                        channel=wrong["channel"],
                        speaker=wrong["speaker"],
                    )
                )
        if turns:
            accept.store_turns(
                runtime,
                tx,
                name,
                [accept.Arrival(identity.name_turn(t), t, fact_details=StoredDetails()) for t in turns],
                origin,
            )
            change.wakes.add("extract")
        change.trail.add("feedback.logged", conversation=key, sentiment=given.sentiment)
        logged = {
            "used": used,
            "expanded": expanded,
            "corrected": [correction.fact for correction in given.corrections],
        }
        row = tx.row(
            queries.feedback.add,
            conversation=key,
            sentiment=given.sentiment,
            suggested=len(given.suggested_facts),
            **logged,
        )
        return Feedback.model_validate(row)


def list_feedback(runtime: Runtime, name: str, conversation: str, query: Paging) -> Page[Feedback]:
    user = ids.user_id(name)
    (after,) = paging.read_cursor(query.cursor, 0)
    with runtime.db.autocommit(user=user) as tx:
        rows = tx.rows(
            queries.feedback.page,
            conversation=ids.conversation_id(user, conversation),
            after=after,
            limit=query.limit + 1,
        )
    return paging.make_page(Feedback, rows, query, "number")
