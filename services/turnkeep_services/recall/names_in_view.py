"""The entities and speakers that a question names, among those that its channel knows by these names."""

from uuid import UUID

from turnkeep_infra.postgres.database import Transaction
from turnkeep_schemas.recall import RecallRequest
from turnkeep_services.lookup import channels, entity_views
from turnkeep_services.recall.index import Index
from turnkeep_services.recall.naming import Names


def find_named_entities(tx: Transaction, index: Index, request: RecallRequest) -> dict[UUID, str]:
    """Find the entities that the question names, each with its name in the request's view.

    The index has the names from every channel. What those match is matched again, as the view knows it.
    """
    candidates = [index.entities[key] for key in index.names.in_question(request.query, index.has_word)]
    if set(index.channels) <= set(channels.seen_from(request.channel) or index.channels):
        return {row["id"]: row["name"] for row in candidates}
    known = {row["id"]: row for row in entity_views.restrict_entities(tx, candidates, request.channel)}
    return {key: known[key]["name"] for key in Names(known).in_question(request.query, index.has_word)}


def find_named_speakers(tx: Transaction, index: Index, request: RecallRequest) -> list[str]:
    """Find the speakers whose name is in the question, and who have spoken in the request's view."""
    columns, question = index.columns, request.query.casefold()
    speakers = [name for name in columns.speaker.names if name.casefold() in question]
    view = channels.ids_seen_from(tx, request.channel)
    if view is None or not speakers:
        return speakers
    in_view = columns.channel.among(view)
    return [name for name in speakers if (columns.speaker.among([name]) & in_view).any()]
