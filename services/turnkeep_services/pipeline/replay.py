"""Giving a dead letter another go."""

from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.dead_letters import DeadLetterRow
from turnkeep_schemas import ids
from turnkeep_schemas.errors import Conflict, InvalidInput
from turnkeep_schemas.operations import Replayed
from turnkeep_schemas.turns import Turn
from turnkeep_services.core import dead_letters
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.intake import accept, identity, parsing
from turnkeep_services.pipeline.projection import project

_ACTION = "dead_letter.replayed"


def replay(runtime: Runtime, user: str | None, key: UUID, corrected: Turn | None, origin: Origin) -> Replayed:
    """`corrected` stands in for a refused stream entry. If it is refused again, the dead letter stays."""
    letter = dead_letters.find_letter(runtime, user, key)
    if letter["stage"] == "intake":
        return _accept_again(runtime, user, letter, corrected, origin)
    if corrected:
        raise InvalidInput.at("turn", "only an entry that was refused at intake can be corrected")
    owner = letter["user_id"]
    assert owner, "only an entry that was refused at intake can lack a user"
    if letter["stage"] == "project":
        project.rebuild(runtime, owner, origin)
    with changing(runtime, owner, origin) as change:
        dead_letters.close_letter(runtime, change.tx, letter, _ACTION, origin)
        if letter["turn_id"]:
            change.requeue([letter["turn_id"]])
        elif letter["stage"] == "summarize" and letter["item"]:
            change.stale_summaries.add(letter["item"])
    return Replayed(user=change.user_name, turn=letter["turn"])


def _accept_again(
    runtime: Runtime, only: str | None, letter: DeadLetterRow, corrected: Turn | None, origin: Origin
) -> Replayed:
    raw = letter["raw"] or b""
    turn = corrected or parsing.to_turn(parsing.parse_json(raw))
    if not (user := turn.user or only or parsing.guess_field(raw, "user")):
        raise InvalidInput.at("user", "Field required")
    if only and user != only:
        raise InvalidInput.at("turn.user", "names another user than the route does")
    arrivals = [accept.Arrival(identity.name_turn(turn, str(letter["id"])), turn)]
    with runtime.db.transaction(user=ids.user_id(user)) as tx:
        # First, as in an erasure, so that one cannot take the letter while its words are being stored.
        tx.run(queries.users.share_intake)
        dead_letters.close_letter(runtime, tx, letter, _ACTION, origin)
        results = accept.store_turns(runtime, tx, user, arrivals, origin)
        if refusal := accept.REFUSALS.get(results[0]):
            raise Conflict(": ".join(refusal), [refusal])
    accept.announce_turns(runtime, user, arrivals, results)
    return Replayed(user=user, turn=arrivals[0].name)
