"""Permanent erasure, in one transaction: the things selected, and all that rests on them alone."""

from collections import defaultdict
from uuid import UUID

from turnkeep_infra.postgres import queries
from turnkeep_infra.postgres.queries.erasure import BorrowingClaimRow, ClaimIdsRow, ErasedClaimRow, TurnContentRow
from turnkeep_services.core.change import Change
from turnkeep_services.forgetting import blanking, residue, selection, wording
from turnkeep_services.forgetting.blanking import Span
from turnkeep_services.forgetting.erased_names import Names, collect_names
from turnkeep_services.forgetting.selection import Selection
from turnkeep_services.intake import identity
from turnkeep_services.language import search_terms
from turnkeep_services.memory.revision import Revision

# A turn shorter than this ("ok", "thanks") is found in too many others to go by.
_TELLING_CHARS = 12


class Erasure:
    def __init__(self, change: Change, chosen: Selection) -> None:
        self._change = change
        self._tx = change.tx
        self._chosen = chosen
        self._revision = Revision(change)
        self._turns = set(chosen.turns)
        self._claims: dict[UUID, ErasedClaimRow] = {}
        self._spans: defaultdict[UUID, list[Span]] = defaultdict(list)
        self._always: defaultdict[UUID, list[Span]] = defaultdict(list)
        self.blanked: list[UUID] = []
        """Turns that lost words, and whose vectors are to be made again."""

    def run(self) -> None:
        change, tx, chosen = self._change, self._tx, self._chosen
        change.mark_purged()
        chosen.conversations.update(tx.column(queries.conversations.documents_in, ids=list(chosen.channels)))
        containers = [*chosen.conversations, *chosen.channels]
        self._turns.update(tx.column(queries.conversations.turns_in, ids=containers))
        facts = chosen.facts | set(tx.column(queries.trash.facts_of_entities, ids=list(chosen.entities)))
        self._take_claims(tx.rows(queries.erasure.claims_to_erase, turns=[], facts=list(facts)))
        entities = tx.rows(queries.erasure.entity_names) if chosen.entities else []
        names = collect_names(entities, chosen.entities, change.user_name)
        self._find_words(names)
        self._take_claims(self._find_claims_naming(names))
        lost = self._blank()
        self._claims |= {
            row["id"]: row for row in tx.rows(queries.erasure.claims_to_erase, turns=list(self._turns), facts=[])
        }
        said = [claim["object"] or claim["text"].rstrip(".") for claim in self._claims.values()]
        doomed: dict[UUID, ClaimIdsRow] = {**self._claims, **self._take_borrowers(lost)}
        self._revision.remove_claims(doomed)
        change.project("entity", tx.column(queries.erasure.entities_stamped_by, turns=list(self._turns)))
        tx.run(queries.erasure.forget_chosen_names, ids=list(chosen.entities))
        changed_turns = [*self._turns, *lost, *(claim["turn_id"] for claim in doomed.values())]
        tx.run(queries.conversation_summaries.delete_rewordings, ids=[], turns=changed_turns)
        gone = tx.rows(queries.erasure.delete_turns, ids=list(self._turns))
        said += [row["beginning"] for row in gone if len(row["beginning"]) >= _TELLING_CHARS]
        self._revision.restamp(self.blanked)
        self._revision.apply_changes()
        change.removed.update(turns=len(gone), turns_blanked=len(self.blanked))
        for row in gone:
            change.trail.add("turn.erased", turn=row["id"], conversation=row["conversation_id"])
        touched = {claim["fact_id"] for claim in doomed.values() if claim["fact_id"]}
        residue.clear_residue(change, chosen, gone, touched, names, said)

    def _take_claims(self, claims: list[ErasedClaimRow]) -> None:
        for claim in claims:
            self._claims[claim["id"]] = claim
            self._spans[claim["turn_id"]].append((claim["span_start"], claim["span_end"]))

    def _find_claims_naming(self, names: Names) -> list[ErasedClaimRow]:
        """Find the claims that say an erased name, although they were not linked to its entity."""
        claims = self._tx.rows(queries.erasure.claims_to_erase, turns=list(self._always), facts=[])
        spared = self._chosen.spared.facts
        return [claim for claim in claims if claim["fact_id"] not in spared and names.spans(claim["text"])]

    def _find_words(self, names: Names) -> None:
        """A name is blanked wherever a turn says it. A phrase goes with its sentences, and out of the metadata."""
        if not self._chosen.entities and not self._chosen.phrases:
            return
        spared = self._chosen.spared
        phrases, relabelled, digests = wording.Phrases(self._chosen.phrases, spared.names), [], []
        for turn in selection.every_turn(self._tx):
            key, speaker = turn["id"], turn["speaker"] or ""
            if key in spared.turns:
                continue
            goes_whole = names.is_whole_name(speaker) or any(
                map(phrases.search, [speaker, *selection.given_words(turn)])
            )
            if goes_whole and key not in spared.spans:
                self._turns.add(key)
                continue
            if found := spared.drop_spared(key, names.spans(turn["content"]) + phrases.spans(turn["content"])):
                self._always[key] += found
                self._spans[key] += self._chosen.sentences.get(key, [])
            if labels := list(filter(phrases.search, wording.strings([turn["metadata"], turn["tools"]]))):
                digests += [identity.digest_words(turn["id"], label) for label in labels]
                metadata, tools = wording.without(phrases, turn["metadata"]), wording.without(phrases, turn["tools"])
                relabelled.append({"id": turn["id"], "metadata": metadata, "tools": tools})
        self._tx.write(queries.erasure.relabel_turns, relabelled)
        self._tx.run(queries.erasure.bury, digests=digests)
        self._change.removed["metadata_blanked"] += len(relabelled)

    def _blank(self) -> dict[UUID, set[str]]:
        """Returns the words that each turn no longer has."""
        turns = [turn for turn in self._spans if turn not in self._turns]
        kept = defaultdict(list)
        for claim in self._tx.rows(queries.erasure.claims_to_erase, turns=turns, facts=[]):
            if claim["id"] not in self._claims:
                kept[claim["turn_id"]].append((claim["span_start"], claim["span_end"]))
        rows: list[TurnContentRow] = []
        lost = {}
        for turn in self._tx.rows(queries.erasure.turn_contents, ids=turns):
            key = turn["id"]
            never = self._chosen.spared.spans.get(key, [])
            content = blanking.blanked(turn["content"], self._spans[key], kept[key], self._always[key], never)
            if not kept[key] and (turn["direct"] or not blanking.has_words(content)):
                self._turns.add(key)
            else:
                rows.append(turn | {"content": content})
                lost[key] = (
                    set(search_terms.split(turn["content"]))
                    - set(search_terms.split(content))
                    - search_terms.STOP_WORDS
                )
                self._change.trail.add("turn.blanked", turn=key)
        self._tx.write(queries.erasure.blank_turns, rows)
        self._change.requeue(row["id"] for row in rows if row["waiting"])
        self.blanked = [row["id"] for row in rows if not row["waiting"]]
        return lost

    def _take_borrowers(self, lost: dict[UUID, set[str]]) -> dict[UUID, BorrowingClaimRow]:
        """Return the claims that took their words from what is erased. Their turns are read again without them."""
        borrowers = {}
        sources = [*self._turns, *lost]
        again = set(self._tx.column(queries.erasure.waiting_borrowers, turns=sources))
        for claim in self._tx.rows(queries.erasure.borrowers, turns=sources):
            own = set(search_terms.split(claim["body"]))
            if any(source in self._turns or own & lost.get(source, set()) for source in claim["borrows"]):
                borrowers[claim["id"]] = claim
                again.add(claim["turn_id"])
        self._change.requeue(again - self._turns)
        return borrowers
