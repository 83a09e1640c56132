"""Groups references into entities. Pure, and blind to the order in which they arrived."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from uuid import UUID

from turnkeep_schemas import ids
from turnkeep_schemas.claims import Reference
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.language import names, roles
from turnkeep_services.memory.resolution.keys import blocking_keys, owner_key
from turnkeep_services.memory.resolution.likeness import Likeness, Verdict, compare

# Types that one entity is called by turns: a firm and its shop, a project and its product.
_FAMILIES = {"local_business": "organization", "product": "work", "project": "work", "concept": "work"}
# Only these have names that people cut short; "York" is not "York Minster".
_SHORTENED = ("person", "organization", "work")
_MOST_SUGGESTIONS = 3


@dataclass(frozen=True)
class Judgement:
    kept: UUID
    other: UUID
    same: bool


@dataclass(eq=False)
class Node:
    id: UUID
    reference: Reference
    name: str
    family: str
    owner: str
    keys: set[str]
    reason: str = "new"
    cluster: "list[Node]" = field(default_factory=list)

    @cached_property
    def size(self) -> int:
        return len(names.parse(self.name, self.family == "person").words) if self.name else 0

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """The more a reference says, the sooner it is placed, so that vaguer ones choose among them all."""
        ref = self.reference
        return -self.size, not ref.typed, not ref.role, not ref.speaker, -len(self.name), self.name, self.id


@dataclass(frozen=True)
class Clusters:
    groups: list[list[Node]]
    suggestions: list[tuple[UUID, UUID, str]]
    """Pairs of assignments in the review band, and why."""


def cluster_references(
    references: Mapping[UUID, Reference],
    judgements: Sequence[Judgement],
    user_name: str,
    vocabulary: Vocabulary,
    chosen_names: Mapping[UUID, str] | None = None,
) -> Clusters:
    """`chosen_names` are names given by hand, by assignment. They attract mentions as a stated alias would."""
    stand_ins = {
        ids.derive("chosen", key): (key, Reference(name=name, type=references[key].type, same_as=references[key]))
        for key, name in (chosen_names or {}).items()
        if key in references
    }
    nodes = []
    for key, reference in (*references.items(), *((key, alias) for key, (_, alias) in stand_ins.items())):
        base = vocabulary.base_type(reference.type)
        name = user_name if reference.is_user else reference.name
        owner, keys = owner_key(reference, user_name), blocking_keys(reference, user_name)
        nodes.append(Node(key, reference, name, _FAMILIES.get(base, base), owner, keys))
    found = _Clustering(sorted(nodes, key=lambda node: node.rank), judgements, vocabulary).run()
    real = {key: anchor for key, (anchor, _) in stand_ins.items()}
    return Clusters(
        [members for group in found.groups if (members := [node for node in group if node.id not in real])],
        [(real.get(first, first), real.get(second, second), why) for first, second, why in found.suggestions],
    )


class _Clustering:
    def __init__(self, nodes: list[Node], judgements: Sequence[Judgement], vocabulary: Vocabulary) -> None:
        self._nodes = nodes
        self._by_id = {node.id: node for node in nodes}
        self._judgements = [j for j in judgements if j.kept in self._by_id and j.other in self._by_id]
        self._own_types = vocabulary.types
        self._blocks: defaultdict[str, list[Node]] = defaultdict(list)
        self._doubts: list[tuple[Node, Node, str]] = []
        for node in nodes:
            node.cluster = [node]
            for key in node.keys:
                self._blocks[key].append(node)

    def run(self) -> Clusters:
        for judgement in self._judgements:
            if judgement.same:
                self._join(self._by_id[judgement.other], self._by_id[judgement.kept], "judged the same")
        by_reference = {node.reference: node for node in self._nodes}
        for node in self._nodes:
            if (named := by_reference.get(node.reference.same_as or Reference())) and not self._parted(node, named):
                self._join(node, named, "stated alias")
        matches = {node: self._matches(node) for node in self._nodes if node.name}
        for likeness in (Likeness.SAME, Likeness.VARIANT, Likeness.PART):
            for node, found in matches.items():
                self._place(node, [(other, why) for other, (like, why) in found if like == likeness], likeness)
        self._place_roles()
        for node, found in matches.items():
            self._doubts += [(node, other, why) for other, (like, why) in found if like == Likeness.SIMILAR]
        groups = {id(node.cluster): node.cluster for node in self._nodes}
        return Clusters([sorted(group, key=lambda node: node.rank) for group in groups.values()], self._suggestions())

    def _near(self, node: Node) -> list[Node]:
        near = {other for key in node.keys for other in self._blocks[key] if other is not node}
        return sorted(near, key=lambda other: other.rank)

    def _matches(self, node: Node) -> list[tuple[Node, Verdict]]:
        found = []
        for other in self._near(node):
            if other.name:
                # The type that is certain, or else that of the fuller name, says how to read both.
                family = node.family if node.reference.typed and not other.reference.typed else other.family
                person = family == "person"
                verdict = compare(names.parse(node.name, person), names.parse(other.name, person), person)
                if verdict[0] == Likeness.PART and not self._may_shorten(node, other, family):
                    continue
                if verdict[0] and (verdict[0] != Likeness.SAME or other.rank < node.rank):
                    found.append((other, verdict))
        return found

    @staticmethod
    def _may_shorten(node: Node, other: Node, family: str) -> bool:
        looks_like_a_place = node.family == "place"
        return family in _SHORTENED and not looks_like_a_place and not other.reference.is_user

    def _place(self, node: Node, matches: list[tuple[Node, str]], likeness: Likeness) -> None:
        """Join the one cluster that fits. Where several do, join none and ask."""
        if likeness == Likeness.PART and any(mate.size > node.size for mate in node.cluster):
            return
        clusters = _by_cluster(matches)
        if likeness == Likeness.SAME and any(other.cluster is node.cluster for other, _ in clusters):
            return
        fitting = [(other, why) for other, why in clusters if self._fits(node, other)]
        if len(fitting) > 1:
            fitting = self._narrow(node, fitting, likeness)
        if len(fitting) == 1 and not self._parted(node, fitting[0][0]):
            self._join(node, *fitting[0])
        elif len(fitting) > 1:
            self._doubts += [(node, other, f"{why}, but several entities fit") for other, why in fitting]

    def _narrow(self, node: Node, fitting: list[tuple[Node, str]], likeness: Likeness) -> list[tuple[Node, str]]:
        mine = _roles(node.cluster)
        tests: list[Callable[[Node, str], bool]] = [
            lambda other, _: bool(mine & _roles(other.cluster)),
            lambda other, _: (
                likeness == Likeness.SAME
                and any(mate.reference.same_as is None and _twins(node, mate) for mate in other.cluster)
            ),
            lambda other, _: other.family == node.family,
            lambda other, _: likeness == Likeness.SAME and other.name == node.name,
            lambda _, why: why not in ("nickname", "surname"),
        ]
        for test in tests:
            fitting = [match for match in fitting if test(*match)] or fitting
        return fitting

    def _fits(self, node: Node, other: Node) -> bool:
        mine, theirs = node.cluster, other.cluster
        if mine is theirs:
            return True
        if _disjoint(self._certain_families(mine), self._certain_families(theirs)):
            return False
        if _disjoint(self._own(mine), self._own(theirs)) or _whole_names_clash(mine, theirs):
            return False
        # Nobody is their own sister, and two speakers in one chat are two people unless they have one name.
        if _owns(mine, theirs) or _owns(theirs, mine):
            return False
        if node.reference.speaker and other.reference.speaker and node.size == other.size and node.keys != other.keys:
            return False
        return min(node.size, other.size) > 1 or not _roles_clash(mine, theirs)

    @staticmethod
    def _certain_families(cluster: list[Node]) -> set[str]:
        return {
            node.family
            for node in cluster
            if (node.reference.typed and node.reference.type != "thing") or node.reference.role in roles.PETS
        }

    def _own(self, cluster: list[Node]) -> set[str]:
        return {node.reference.type for node in cluster if node.reference.type in self._own_types}

    def _place_roles(self) -> None:
        """ "My sister" is the sister who has a name, as long as only one has."""
        unnamed = [node for node in self._nodes if not node.name]
        for node in unnamed:
            role = (node.owner, node.reference.role)
            holders = [other for other in self._near(node) if (other.owner, other.reference.role) == role]
            named = _by_cluster((other, "the only one in this role") for other in holders if other.name)
            if len(named) == 1 and role[1] not in roles.SEVERAL and not self._parted(node, named[0][0]):
                self._join(node, *named[0])
            elif twin := next((other for other in holders if not other.name), None):
                self._join(node, twin, "same role")

    def _parted(self, node: Node, other: Node) -> bool:
        pair = {id(node.cluster), id(other.cluster)}
        return any(
            not j.same and {id(self._by_id[j.kept].cluster), id(self._by_id[j.other].cluster)} == pair
            for j in self._judgements
        )

    @staticmethod
    def _join(node: Node, other: Node, reason: str) -> None:
        if node.cluster is not other.cluster:
            node.reason = reason
            joining = node.cluster
            other.cluster.extend(joining)
            for member in joining:
                member.cluster = other.cluster

    def _suggestions(self) -> list[tuple[UUID, UUID, str]]:
        found: dict[frozenset[int], tuple[UUID, UUID, str]] = {}
        asked: defaultdict[int, int] = defaultdict(int)
        for node, other, why in self._doubts:
            pair = frozenset((id(node.cluster), id(other.cluster)))
            if len(pair) == 1 or pair in found or asked[id(node.cluster)] >= _MOST_SUGGESTIONS:
                continue
            families = self._certain_families(node.cluster), self._certain_families(other.cluster)
            if not self._parted(node, other) and not _disjoint(*families):
                found[pair] = (other.id, node.id, why)
                asked[id(node.cluster)] += 1
        return list(found.values())


def _by_cluster(matches: Iterable[tuple[Node, str]]) -> list[tuple[Node, str]]:
    first: dict[int, tuple[Node, str]] = {}
    for other, why in matches:
        first.setdefault(id(other.cluster), (other, why))
    return list(first.values())


def _twins(node: Node, other: Node) -> bool:
    """Two bare uses of one name belong together even when it is unclear whom they mean."""
    return (
        not any(mate.reference.role for mate in other.cluster)
        and node.name.casefold() == other.name.casefold()
        and node.family == other.family
    )


def _disjoint(one: set[str], other: set[str]) -> bool:
    return bool(one and other and not one & other)


def _roles(cluster: list[Node]) -> set[tuple[str, str]]:
    return {(node.owner, node.reference.role) for node in cluster if node.reference.role}


def _roles_clash(one: list[Node], other: list[Node]) -> bool:
    pairs = [(a, b) for owner, a in _roles(one) for whose, b in _roles(other) if owner == whose]
    return bool(pairs) and not any(roles.overlap(a, b) for a, b in pairs)


def _owns(owners: list[Node], owned: list[Node]) -> bool:
    speakers = {names.parse(node.name, True).key for node in owners if node.reference.speaker}
    return any(node.owner in speakers for node in owned if node.reference.role)


def _whole_names_clash(one: list[Node], other: list[Node]) -> bool:
    """A form without a title or a legal form must not bridge Mr and Mrs Lee, or Acme Ltd and Acme GmbH."""
    mine, theirs = ([names.parse(n.name, n.family == "person") for n in side if n.name] for side in (one, other))
    if _disjoint({name.incorporation for name in mine} - {""}, {name.incorporation for name in theirs} - {""}):
        return True
    titles = {name.title for name in mine + theirs}
    return bool(titles & names.MALE_TITLES and titles & names.FEMALE_TITLES)
