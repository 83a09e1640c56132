"""Importing an envelope, in one transaction. Claims and verdicts are stored, and the rest is derived again."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from uuid import UUID

from turnkeep_infra.postgres import queries, tables
from turnkeep_infra.postgres.tables import TableRow
from turnkeep_schemas import ids
from turnkeep_schemas.base import GLOBAL_CHANNEL
from turnkeep_schemas.claims import Claim, Reference
from turnkeep_schemas.envelope import SECTIONS, Envelope, Imported, ImportOptions
from turnkeep_services.core.audit import Origin
from turnkeep_services.core.change import Change, changing
from turnkeep_services.core.runtime import Runtime
from turnkeep_services.forgetting.erasure import Erasure
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.memory.revision import Revision
from turnkeep_services.transfer.envelope import checking, hand_edits, merging, trimming
from turnkeep_services.transfer.envelope.exporting import checksum
from turnkeep_services.transfer.envelope.rows import Rows

Scope = Mapping[str, Collection[UUID | str]]

# What a file may change in a row that is here already.
_FILLED_WITH_CLAIMS = ("claims", "mentions", "claim_lanes", "assignments", "assignment_keys")
_TURN = (
    "conversation_id", "channel_id", "role", "speaker", "content", "at", "utc_offset", "seq", "metadata", "tools",
    "outcome", "fact_details", "blanked", "fingerprint", "trashed_at", "expires_at",
)  # fmt: skip
_FACT = ("labels", "privacy", "pinned", "strength", "used_at", "recall_count", "archived_at", "trashed_at")
_SUMMARY = ("text", "cites", "author", "written_at", "pinned_until")
_OF_A_SUMMARY = ("entity_id", "channel_id", "audience")


def import_file(runtime: Runtime, name: str, file: Path, options: ImportOptions, origin: Origin) -> Imported:
    return import_envelope(runtime, name, checking.parse_envelope(file.read_bytes()), options, origin)


def import_envelope(
    runtime: Runtime, name: str, envelope: Envelope, options: ImportOptions, origin: Origin
) -> Imported:
    with changing(runtime, ids.user_id(name), origin, name, options.dry_run, close_intake=True) as change:
        change.mark_purged()
        with tables.refusals("claims"):
            (work := _Import(change, envelope, options.mode == "replace")).run()
        counts = {"added": +work.added, "updated": +work.updated, "removed": +work.removed}
        # One row tells of it, in place of one for every fact and entity.
        change.trail.rows.clear()
        change.trail.add("import", mode=options.mode, counts=counts)
        if any(counts.values()):
            for query in (queries.graph.start_over, queries.graph.queue_everything, queries.embeddings.mark_needed):
                change.tx.run(query)
            change.wakes.update(("extract", "summarize", "project"))
    return Imported(dry_run=options.dry_run, **counts, left_out=+work.left_out)


class _Import:
    def __init__(self, change: Change, envelope: Envelope, replacing: bool) -> None:
        self._change, self._tx, self._replacing = change, change.tx, replacing
        self._revision = Revision(change)
        self.added: Counter[str] = Counter()
        self.updated: Counter[str] = Counter()
        self.removed: Counter[str] = Counter()
        envelope = hand_edits.restated(envelope, change.tx.now)
        whole = {section: len(getattr(envelope, section)) for section in SECTIONS}
        if envelope.user != change.user_name:
            # Digests of another user's ids would match nothing here.
            envelope.tombstones = []
        stored = {row["id"]: row for row in change.tx.rows(queries.envelope_import.turns)}
        merging.refuse_namesakes(change, envelope, stored, replacing)
        if not replacing:
            merging.leave_out_the_past(change, envelope, stored)
        self._vouched = {t.id for t in envelope.turns if t.checksum == checksum(t.content)}
        """Turns whose claims in the file were made from the words in the file."""
        self._envelope = trimming.without_loose_ends(envelope, {t.id for t in envelope.turns} - self._vouched)
        self.left_out = Counter({name: count - len(getattr(self._envelope, name)) for name, count in whole.items()})
        self._was_empty = not change.tx.rows(queries.envelope_import.derived_states)
        self._rows = Rows(change, self._envelope)
        self._channel = envelope.channel and ids.channel_id(change.user, envelope.channel)

    def _write(
        self,
        table: str,
        rows: list[TableRow],
        key: Sequence[str],
        changing: Sequence[str] = (),
        scope: Scope | None = None,
    ) -> None:
        """`scope` says which of the table's rows belong to a channel, if any do."""
        within = scope if self._channel else {}
        if self._replacing and within is not None:
            self.removed[table] += tables.prune(self._tx, table, rows, key, within)
        self._upsert(table, rows, changing, key)

    def _upsert(
        self, table: str, rows: list[TableRow], changing: Sequence[str] = (), key: Sequence[str] = ("id",)
    ) -> None:
        added, updated = tables.upsert(self._tx, table, rows, key, changing)
        self.added[table] += added
        self.updated[table] += updated

    def run(self) -> None:
        rows = self._rows
        outdated = {} if self._replacing else merging.outdated_sections(self._change, self._envelope)
        if self._replacing:
            self._erase_the_rest()
        elif sections := set[UUID]().union(*outdated.values()):
            self._erase(Selection(turns=sections))
        self._write("entity_types", rows.plain("entity_types"), ["name"], ["base_type"])
        self._write("attributes", rows.plain("attributes"), ["name"], ["single"])
        vars(self._change).pop("vocabulary", None)
        self._upsert("channels", rows.channels(implied=False), ["promotes"])
        self._upsert("conversations", rows.conversations(implied=False), ["archived_at", "trashed_at"])
        self._upsert("channels", rows.channels(implied=True))
        self._upsert("conversations", rows.conversations(implied=True))
        described = ("name", "status", "error", "incoming", "size", "updated_at")
        documents, key = rows.documents(), ["conversation_id"]
        self._upsert("documents", [row for row in documents if row["id"] in outdated], described, key)
        self._upsert("documents", documents, described if self._replacing else ["name"], key)
        self._turns()
        self._claims_and_verdicts()
        self._revision.apply_changes()
        self._the_rest()

    def _erase_the_rest(self) -> None:
        rows, channel = self._rows, self._channel
        kept = {rows.turn(turn.id) for turn in self._envelope.turns}
        kept |= {r["id"] for implied in (True, False) for r in rows.conversations(implied) + rows.channels(implied)}
        turns = self._tx.rows(queries.envelope_import.turns)
        chosen = Selection(turns={t["id"] for t in turns if channel in (None, t["channel_id"])} - kept)
        for row in self._tx.rows(queries.envelope_import.containers):
            if row["id"] not in kept and channel in (None, row["channel_id"]):
                getattr(chosen, row["section"]).add(row["id"])
        if chosen != Selection():
            self._erase(chosen)
        # What a file merely lacks may be published again, and what it has is no longer erased.
        self._tx.run(queries.envelope_import.unbury, ids=[*chosen.turns, *chosen.conversations, *kept])

    def _erase(self, chosen: Selection) -> None:
        Erasure(self._change, chosen).run()
        self.removed.update({name: count for name, count in self._change.removed.items() if name in SECTIONS})

    def _turns(self) -> None:
        records, stored = self._envelope.turns, {row["id"]: row for row in self._tx.rows(queries.envelope_import.turns)}
        rows = self._rows.turns(records, stored, self._vouched)
        reworded = {row["id"] for row in rows if row["id"] in stored and stored[row["id"]]["content"] != row["content"]}
        self._revision.touch(row["id"] for row in self._tx.rows(queries.claims.of_turns, ids=list(stored)))
        self._upsert("turns", rows, _TURN)
        self._tx.run(queries.envelope_import.drop_vectors, ids=list(reworded))
        done, due, failed = [], [], []
        for record, row in zip(records, rows, strict=True):
            old = stored.get(key := row["id"])
            if record.id in self._vouched and record.stage == "consolidated":
                done += [key] if not old or not old["version"] or key in reworded else []
            elif not old or key in reworded:
                due.append(key)
                failed += [key] if record.id in self._vouched and record.stage == "failed" else []
        self._tx.run(queries.envelope_import.mark_done, ids=done)
        self._revision.restamp(done)
        self._tx.run(queries.rereading.mark_edited, turns=list(reworded.intersection(due)))
        self._change.requeue(due)
        self._tx.run(queries.envelope_import.mark_failed, ids=failed)

    def _claims_and_verdicts(self) -> None:
        rows, revision, tx = self._rows, self._revision, self._tx
        claims, entities = rows.claims(), rows.entities()
        finished = [
            rows.turn(t.id) for t in self._envelope.turns if t.id in self._vouched and t.stage == "consolidated"
        ]
        in_turns = tx.rows(queries.claims.of_turns, ids=[rows.turn(turn.id) for turn in self._envelope.turns])
        stored = {row["id"]: row for row in in_turns}
        new = {
            key: pair for key, pair in claims.items() if key not in stored or Claim(**stored[key]["body"]) != pair[1]
        }
        # Two readings of one turn would say everything twice, so the file's takes the place of the one here.
        read_anew = set(finished) if self._replacing else {turn for key, (turn, _) in new.items() if key not in stored}
        revision.remove_claims(
            dropped := [k for k, row in stored.items() if k not in claims and row["turn_id"] in read_anew]
        )
        self.removed["claims"] += len(dropped)
        self._upsert("entities", entities, ["chosen_name", "chosen_type", "trashed_at"])
        self._upsert("facts", rows.facts(), _FACT)
        tx.run(queries.envelope_import.drop_vectors, ids=list(new))
        revision.put_claims(new)
        tables.refresh_statistics(tx, _FILLED_WITH_CLAIMS, len(new))
        self.added["claims"] += len(new.keys() - stored.keys())
        self.updated["claims"] += len(new.keys() & stored.keys())
        tables.upsert(
            tx, "claims", [row for row in rows.placings() if row["id"] in new], ["id"], ["fact_id", "channel_id"]
        )
        revision.index({row["anchor_id"]: Reference(name=row["chosen_name"]) for row in entities if row["chosen_name"]})
        self._write("entity_verdicts", rows.plain("entity_verdicts"), ["kept_id", "other_id"], ["same"])
        self._write(
            "fact_verdicts",
            rows.plain("fact_verdicts"),
            ["id"],
            ["verdict"],
            {"claim_id": stored.keys() | claims.keys()},
        )
        pair, judged = ["later_id", "earlier_id"], ["verdict", "reason", "score", "model"]
        self._upsert("judgements", rows.plain("judgements"), judged, pair)
        revision.reconsider(tx.column(queries.editing.all_assignments))

    def _the_rest(self) -> None:
        """What hangs on facts and entities, now that it is known which of them are left."""
        rows, tx = self._rows, self._tx
        present = {row["id"]: row for row in tx.rows(queries.envelope_import.derived_states)}
        own_facts = [fact for fact in rows.facts() if fact["id"] in present]
        fact_ids = [fact["id"] for fact in own_facts]
        in_channel = {"channel_id": [self._channel]} if self._channel else {}

        def standing(found: list[TableRow], *columns: str) -> list[TableRow]:
            return [row for row in found if all(row[column] in present for column in columns if row[column])]

        if self._replacing:
            as_in_the_file = [fact for fact in own_facts if present[fact["id"]]["validity"] == fact["validity"]]
            self._upsert("facts", as_in_the_file, ["learned_at", "known_from", "retired_at"])
        versions, links = (
            standing(rows.plain("fact_versions"), "fact_id"),
            standing(rows.plain("fact_links"), "fact_id", "other_id"),
        )
        self._write("fact_versions", versions, ["fact_id", "known_from"], scope={"fact_id": fact_ids})
        self._write(
            "fact_links", links, ["fact_id", "other_id"], ["origin"], {"fact_id": fact_ids, "other_id": fact_ids}
        )
        self._summaries({key for key, row in present.items() if not row["merged_into"]}, in_channel)
        tx.write(queries.envelope_import.drop_stale_insight_vectors, insights := rows.insights())
        self._write("insights", insights, ["id"], ["text", "cites", "seen_at"], in_channel)
        self._write("strategies", rows.strategies(), ["id"], scope=in_channel)
        self._write("feedback", rows.plain("feedback"), ["conversation_id", "created_at"])
        self._notes(standing(rows.notes(), "entity_id"))
        members = standing(rows.concept_members(), "fact_id", "entity_id")
        self._write("concept_members", members, ["item_id"], ["entity_id"], {"fact_id": fact_ids})
        self._write("dead_letters", rows.dead_letters(), ["id"])
        self._write("tombstones", rows.plain("tombstones"), ["turn_id", "fingerprint"])

    def _notes(self, notes: list[TableRow]) -> None:
        """Those on the user belong to `_global`, and a reading to each channel that holds its entity."""
        key, changing = ["kind", "name"], ["text", "not_applicable", "asked", "updated_at"]
        self._write("notes", notes, key, changing, {"entity_id": [row["id"] for row in self._rows.entities()]})
        if self._envelope.channel == GLOBAL_CHANNEL:
            self._write("notes", notes, key, changing, {"kind": ["values", "context", "style"]})

    def _summaries(self, living: set[UUID], scope: Scope) -> None:
        """Those by rule are written again and come out the same. An LLM's are kept, since they would not."""
        summaries, revisions = (
            [row for row in self._rows.plain(section) if row["entity_id"] in living]
            for section in ("summaries", "summary_revisions")
        )
        changing = ["held_until"] if self._replacing else []
        self._write("summary_revisions", revisions, [*_OF_A_SUMMARY, "written_at"], changing, scope)
        if self._replacing:
            self._write("summaries", summaries, _OF_A_SUMMARY, _SUMMARY, scope)
        else:
            self._write("summaries", [row for row in summaries if row["pinned_until"]], _OF_A_SUMMARY, _SUMMARY)
            # Where there is one already, it also covers what the file does not know of.
            self._write("summaries", summaries, _OF_A_SUMMARY)
        if self._replacing and any(self.removed.values()):
            self._change.stale_summaries.update(living)
        if self._was_empty and not any(self.left_out.values()):
            self._change.stale_summaries -= {row["entity_id"] for row in summaries if row["author"] == "llm"}
