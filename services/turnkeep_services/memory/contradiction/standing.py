"""The runs of a slot that still hold, indexed so that a claim meets only the few that it could repeat or contradict."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice

from turnkeep_services.memory.contradiction.runs import Run
from turnkeep_services.memory.contradiction.said import Said

# Someone may name thousands of friends, and a new one contradicts none of the early ones.
_MOST_RIVALS = 100

OrderedRuns = dict[Run, None]


class Standing:
    def __init__(self) -> None:
        self._numbers: dict[Run, int] = {}
        self._next_number = 0
        self._states: OrderedRuns = {}
        self._by_value: defaultdict[Hashable, OrderedRuns] = defaultdict(dict)

    def __contains__(self, run: Run) -> bool:
        return run in self._numbers

    def __iter__(self) -> Iterator[Run]:
        return iter(list(self._numbers))

    def add(self, run: Run) -> None:
        self._numbers[run] = self._next_number
        self._next_number += 1
        if run.lead.claim.state:
            self._states[run] = None
        for key in {*_list_keys(run.lead, dated=False), *_list_keys(run.lead, dated=True)}:
            self._by_value[key][run] = None

    def discard(self, run: Run) -> None:
        self._numbers.pop(run, None)
        self._states.pop(run, None)
        for key in {*_list_keys(run.lead, dated=False), *_list_keys(run.lead, dated=True)}:
            self._by_value[key].pop(run, None)

    def list_with_same_value(self, said: Said) -> list[Run]:
        """Oldest first. A dated event only meets those of its own date."""
        keys = _list_keys(said, dated=bool(said.claim.occurred_at) and not said.claim.state)
        return self._in_order({run for key in keys for run in islice(self._by_value[key], _MOST_RIVALS)})

    def list_rivals(self, said: Said) -> list[Run]:
        """Oldest first: the latest runs, the latest states, and those with the claim's own value."""
        latest = {run for runs in (self._numbers, self._states) for run in islice(reversed(runs), _MOST_RIVALS)}
        return self._in_order({*latest, *self.list_with_same_value(said)})

    def _in_order(self, runs: set[Run]) -> list[Run]:
        return sorted(runs, key=self._numbers.__getitem__)


def _list_keys(said: Said, dated: bool) -> list[Hashable]:
    claim = said.claim
    values = [frozenset(claim.slot.value), *filter(None, [said.value_entity])]
    return [(value, claim.state, claim.slot.qualifier, dated and claim.occurred_at) for value in values]
