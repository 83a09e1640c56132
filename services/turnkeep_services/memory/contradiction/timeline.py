"""The claims of one slot, played through in the order of the world. Pure: the same claims give the same facts."""

from bisect import insort
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from turnkeep_schemas.facts import Validity
from turnkeep_services.language import date_wording
from turnkeep_services.memory.contradiction import rules
from turnkeep_services.memory.contradiction.runs import Judgement, Run, Verdict
from turnkeep_services.memory.contradiction.said import Said
from turnkeep_services.memory.contradiction.standing import Standing

# "I moved last month" is news, and outranks what was said before it. "I moved in 2010" is history.
STILL_NEWS = timedelta(days=183)


def replay_slot(
    claims: Sequence[Said],
    verdicts: Sequence[Verdict] = (),
    declared: bool | None = None,
    judgements: Sequence[Judgement] = (),
) -> list[Run]:
    ordered = _world_order(claims)
    muted = {verdict.claim for verdict in verdicts if verdict.verdict == "retracted"}
    runs = _Replay(verdicts, muted, declared).play(ordered, judgements)
    # What was never true ended nothing, so play again with the retracted claims silenced.
    retracted = {said.id for run in runs if run.validity == "retracted" for said in run.claims}
    return runs if retracted <= muted else _Replay(verdicts, muted | retracted, declared).play(ordered, judgements)


def _world_order(claims: Sequence[Said]) -> list[Said]:
    keys = {}
    last_undated = None
    for said in sorted(claims, key=lambda said: said.order):
        claim, moment = said.claim, said.at
        tells_of_change = claim.tense == "past" and (claim.state or claim.endings) and claim.slot.holds != "fixed"
        if not tells_of_change or said.valid_from == said.at or claim.cue in ("correction", "hedged_correction"):
            last_undated = said.at
            keys[said] = (moment, 0, moment, said.order)
            continue
        news = said.at - (said.valid_from + date_wording.period_length(claim.precision)) <= STILL_NEWS
        moment = max(said.valid_from, last_undated) if news and last_undated else said.valid_from
        # At one moment, keep the order of speaking against undated claims, and that of dates among dated ones.
        keys[said] = (moment, 1, said.valid_from, said.order)
    return sorted(claims, key=lambda said: keys[said])


class _Replay:
    def __init__(self, verdicts: Sequence[Verdict], muted: set[UUID], declared: bool | None) -> None:
        self._closing = {v.claim: v for v in verdicts if v.verdict != "compatible"}
        self._compatible = {frozenset((v.claim, v.other)) for v in verdicts if v.verdict == "compatible"}
        self._muted = muted
        self._declared = declared
        self._runs: list[Run] = []
        self._standing = Standing()
        self._run_of: dict[UUID, Run] = {}
        self._just_closed: list[Run] = []
        self._due: list[tuple[Judgement, Run]] = []
        self._positions: dict[Said, int] = {}

    def play(self, ordered: list[Said], judgements: Sequence[Judgement]) -> list[Run]:
        self._positions = {said: position for position, said in enumerate(ordered)}
        against = defaultdict(list)
        for judgement in judgements:
            against[judgement.earlier].append(judgement)
        for said in ordered:
            self._apply_judgements(before=said)
            self._apply_endings(said)
            if said.member:
                run = self._run_of[said.id] = self._place(said)
                for judgement in against[said.id]:
                    insort(self._due, (judgement, run), key=lambda due: due[0].later.order)
                self._apply_clashes(said, run)
                if verdict := self._closing.get(said.id):
                    validity: Validity = "ended" if verdict.verdict == "ended" else "retracted"
                    reason = f"judged by {verdict.judge}"
                    run.close(validity, reason, verdict.ended_at or said.at, verdict.other, verdict.judge)
                    self._just_closed.append(run)
            while self._just_closed:
                self._standing.discard(self._just_closed.pop())
        self._apply_judgements(before=None)
        for run in self._runs:
            run.disputes = [old for old in run.disputes if old in self._standing and run in self._standing]
        for run in self._standing:
            for party in (run, *run.disputes) if run.disputes else ():
                party.validity, party.reason = "disputed", run.reason
        for run in self._standing:
            run.reason = run.reason if run.validity == "disputed" else None
        return self._runs

    def _place(self, said: Said) -> Run:
        for run in self._standing.list_with_same_value(said):
            if run.validity == "holds" and rules.repeats(run.lead, said) and not run.has_passed_by(said.at):
                run.claims.append(said)
                run.judgement = None
                return run
        self._runs.append(run := Run([said]))
        self._standing.add(run)
        return run

    def _apply_judgements(self, before: Said | None) -> None:
        """Apply those whose later claim was said before this one. The rules have had their say on that claim."""
        while self._due and (before is None or self._due[0][0].later.order < before.order):
            judgement, run = self._due.pop(0)
            if run.validity != "holds" or self._is_overruled(judgement, run):
                continue
            if judgement.is_sure:
                run.close("ended", judgement.reason, judgement.later.valid_from, judgement.later.id)
                self._standing.discard(run)
            run.judgement = judgement

    def _is_overruled(self, judgement: Judgement, run: Run) -> bool:
        """A person has said that both hold, or the slot's own rules have dealt with the pair."""
        later = judgement.later
        if judgement.later.order < run.claims[-1].order or later.id in self._muted:
            return True
        same_as_later = {later.id, *judgement.later_claims}
        if any(frozenset((said.id, other)) in self._compatible for said in run.claims for other in same_as_later):
            return True
        in_slot = self._run_of.get(later.id)
        if in_slot is None or in_slot not in self._standing:
            return False
        return in_slot is run or run in in_slot.disputes or self._declared is False

    def _excused(self, old: Run, new: Sequence[Said]) -> bool:
        pairs = (frozenset((a.id, b.id)) for a in old.claims for b in new)
        return bool(self._compatible) and any(pair in self._compatible for pair in pairs)

    def _apply_endings(self, said: Said) -> None:
        for ending in said.claim.endings:
            if said.id in self._muted and not ending.retracts:
                continue
            for run in self._standing:
                matched = any(rules.ends(ending, old) for old in run.claims)
                # "I left Acme and joined Initech" does not end what the same breath began.
                same_breath = run.lead.turn == said.turn and not ending.retracts
                if matched and not same_breath and run.validity == "holds" and not self._excused(run, [said]):
                    self._just_closed.append(run)
                    if ending.retracts:
                        run.close("retracted", "corrected", None, said.id)
                    else:
                        run.close("ended", "its end was stated", said.valid_from, said.id)

    def _rivals(self, said: Said, own: Run) -> list[Run]:
        others = [run for run in self._standing.list_rivals(said) if run is not own and run.validity == "holds"]
        if exact := [run for run in others if rules.same_question(run.lead, said)]:
            return exact
        vaguer = [run for run in others if rules.vaguer_question(run.lead, said)]
        return vaguer if len({run.lead.claim.slot.qualifier for run in vaguer}) == 1 else []

    def _has_met_correction(self, rival: Run, said: Said, own: Run) -> bool:
        """Tell whether `said` repeats a correction that the rival has outlasted, and so has nothing to add."""
        last_heard = self._positions[rival.claims[-1]]
        return any(
            rules.repeats_correction(earlier, said) and last_heard < self._positions[earlier]
            for earlier in own.claims[:-1]
        )

    def _apply_clashes(self, said: Said, own: Run) -> None:
        repeated = len(own.claims) > 1
        if repeated and said.claim.cue in (None, "addition"):
            return
        if not said.claim.state and said.claim.cue not in ("correction", "hedged_correction"):
            # One event contradicts no other.
            return
        corrected = any(run.validity == "retracted" and run.ended_by == said.id for run in self._just_closed)
        rivals = [run for run in self._rivals(said, own) if not self._has_met_correction(run, said, own)]
        for run in sorted(rivals, key=lambda run: run.claims[-1].order, reverse=True):
            effect = rules.clash(run.claims[-1], said, self._declared)
            if not effect or self._excused(run, own.claims):
                continue
            outcome, reason = effect
            if outcome == "retracted":
                # A correction takes back the latest thing said. An older value was true until then.
                if corrected and not said.claim.state:
                    continue
                outcome, reason = ("ended", "a newer value was stated") if corrected else effect
                corrected = True
            if said.id in self._muted and outcome != "retracted":
                continue
            if outcome == "disputed":
                if own not in run.disputes and run not in own.disputes:
                    own.disputes.append(run)
                    own.reason = reason
            else:
                run.close(outcome, reason, said.valid_from, said.id)
                self._just_closed.append(run)
