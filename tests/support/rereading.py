"""Stand-ins for a later extractor."""

from collections import defaultdict

from turnkeep_schemas.claims import Claim
from turnkeep_services.extraction.rules.extractor import RuleExtractor
from turnkeep_services.extraction.utterance import Findings


def reprocess(memory, **options):
    memory.call("POST", "/reprocess")
    memory.drain(**options)


def flip_typed(value):
    """Change every named reference, so that none is assigned as before."""
    if isinstance(value, tuple):
        return [flip_typed(item) for item in value]
    if not isinstance(value, dict):
        return value
    changed = {name: flip_typed(item) for name, item in value.items()}
    if changed.get("name"):
        changed["typed"] = not changed["typed"]
    return changed


def reword(claim):
    fields = flip_typed(claim.model_dump())
    fields["slot"]["attribute"] += " anew"
    return Claim.model_validate(fields | {"text": f"Well, {claim.text}", "start": claim.start + 2})


def read_differently(memory, monkeypatch, change=lambda claims: [reword(claim) for claim in claims]):
    """Make the extractor find what `change` makes of each turn's stored claims.

    By default each gets other words, another slot, another span and other references.
    """
    stored = defaultdict(list)
    for row in memory.sql("SELECT turn_id, body FROM claims WHERE user_id = %s", memory.id):
        stored[row["turn_id"]].append(Claim.model_validate(row["body"]))
    monkeypatch.setattr(RuleExtractor, "extract", lambda _, turns: [Findings(change(stored[t.id])) for t in turns])
