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
from turnkeep_services.memory.resolution.keys import blocking_keys, find_partner, find_voice, owner_key, strip_guesses
from turnkeep_services.memory.resolution.likeness import MIDDLE_NAME_LEFT_OUT, Likeness, Verdict, compare, is_pet_name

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
    def voice(self) -> Reference | None:
        return find_voice(self.reference)

    @cached_property
    def rank(self) -> tuple[object, ...]:
        """The more a reference says, the sooner it is placed, so that vaguer ones choose among them all."""
        ref = self.reference
        return -self.size, not ref.typed, not ref.role, not ref.speaker, -len(self.name), self.name, self.id


Match = tuple[Node, Verdict]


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
        self._by_reference = {node.reference: node for node in nodes}
        self._judgements = [j for j in judgements if j.kept in self._by_id and j.other in self._by_id]
        self._merged_by_hand = {self._by_id[key] for j in self._judgements if j.same for key in (j.kept, j.other)}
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
        self._place_with_parted()
        for node in self._nodes:
            named = self._by_reference.get(node.reference.same_as or Reference())
            if named and not self._parted(node, named):
                self._join(node, named, "stated alias")
        disowned = {node for node in self._nodes if self._is_disowned(node)}
        matches = {
            node: [match for match in self._matches(node) if match[0] not in disowned]
            for node in self._nodes
            if node.name and node not in disowned
        }
        self._place_whole_names(matches)
        self._place_speakers_names(matches)
        self._place_short_forms(matches)
        self._place_roles()
        for node, found in matches.items():
            self._doubts += [(node, other, why) for other, (like, why) in found if like == Likeness.SIMILAR]
        groups = {id(node.cluster): node.cluster for node in self._nodes}
        return Clusters([sorted(group, key=lambda node: node.rank) for group in groups.values()], self._suggestions())

    def _near(self, node: Node) -> list[Node]:
        """Those that share a key with it, and those that offer one that it seeks."""
        keys = [key for key in node.keys if not key.startswith(">")]
        near = {other for key in keys for other in self._blocks[find_partner(key)] if other is not node}
        return sorted(near, key=lambda other: other.rank)

    def _place_with_parted(self) -> None:
        """A verdict that parts two references also holds for the same words where they got another type."""
        parted = {self._by_id[key] for j in self._judgements if not j.same for key in (j.kept, j.other)}
        if not parted:
            return
        by_wording: defaultdict[Reference, list[Node]] = defaultdict(list)
        for node in self._nodes:
            by_wording[strip_guesses(node.reference)].append(node)
        for alike in by_wording.values():
            if parted.isdisjoint(alike):
                continue
            for node in alike:
                if node not in parted:
                    ahead = [(other, "same name") for other in alike if other in parted or other.rank < node.rank]
                    self._place(node, ahead, Likeness.SAME)

    def _is_disowned(self, node: Node) -> bool:
        """Whether it is a stated alias whose name was split off. It then draws no more mentions of that name."""
        if not node.reference.same_as or not any(mate.reference == node.reference.same_as for mate in node.cluster):
            return False
        namesakes = [other for other in self._near(node) if names.fold(other.name) == names.fold(node.name)]
        return any(self._parted(node, other) for other in namesakes)

    def _matches(self, node: Node) -> list[Match]:
        verdicts = [(other, _compare_nodes(node, other)) for other in self._near(node) if other.name]
        return [(other, verdict) for other, verdict in verdicts if _may_follow(node, other, verdict[0])]

    def _place_whole_names(self, matches: Mapping[Node, list[Match]]) -> None:
        for likeness in (Likeness.SAME, Likeness.VARIANT):
            for node, found in matches.items():
                whole = [m for m in found if not _shares_one_word(node, m[0]) and not _lacks_a_middle_name(node, m)]
                self._place(node, _select(whole, likeness), likeness)

    def _place_speakers_names(self, matches: Mapping[Node, list[Match]]) -> None:
        """Take "Tom" for the user or the speaker Tom, but only where no other Tom is known."""
        placings = []
        for node, found in matches.items():
            speakers = [(other, why) for other, why in _select(found, Likeness.SAME) if _shares_one_word(node, other)]
            if not speakers or any(mate.size > 1 for mate in node.cluster):
                continue
            # Others call a speaker by name all the time, so "John" is the speaker John before he is Elton John.
            by_surname = not any(_name_speakers(other.cluster) for other, _ in speakers)
            if not any(self._has_namesake(mate, matches.get(mate, []), by_surname) for mate in node.cluster):
                placings.append((node, speakers))
        for node, speakers in placings:
            self._place(node, speakers, Likeness.SAME)

    def _has_namesake(self, node: Node, found: list[Match], by_surname: bool) -> bool:
        """Whether the name could mean a person who does not speak: Tom Keller, or "my brother Tom"."""
        namesakes = [other for other, why in _select(found, Likeness.PART) if by_surname or why != "surname"]
        namesakes += [
            other
            for other, _ in _select(found, Likeness.SAME)
            if other.reference.role and other.cluster is not node.cluster
        ]
        return any(
            other.family == "person" and not _has_voice(other.cluster) and self._fits(node, other)
            for other in namesakes
        )

    def _place_short_forms(self, matches: Mapping[Node, list[Match]]) -> None:
        """A speaker is never a short form: the speaker Tom does not become the Tom Keller whom he met."""
        for node, found in matches.items():
            if _has_voice(node.cluster):
                continue
            fuller = _select(found, Likeness.PART)
            fuller += [(other, verdict[1]) for other, verdict in found if _lacks_a_middle_name(node, (other, verdict))]
            self._place(node, [(other, why) for other, why in fuller if self._draws_short_forms(other)], Likeness.PART)

    def _draws_short_forms(self, node: Node) -> bool:
        """False for the user's names, unless the user is a named speaker too, whom others can talk about.

        A name that was merged into the user by hand brings its short forms along.
        """
        if _name_speakers(node.cluster) or not _has_voice(node.cluster):
            return True
        return any(
            mate.name == node.name and not mate.voice for mate in self._merged_by_hand.intersection(node.cluster)
        )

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
        if min(node.size, other.size) > 1:
            return True
        if _disjoint(_name_speakers(mine), _name_speakers(theirs)) or _is_outsider(mine, theirs):
            return False
        return not _roles_clash(mine, theirs)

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
            holders = [other for other in holders if not self._owners_differ(node, other)]
            named = _by_cluster((other, "the only one in this role") for other in holders if other.name)
            if len(named) == 1 and role[1] not in roles.SEVERAL and not self._parted(node, named[0][0]):
                self._join(node, *named[0])
            elif twin := next((other for other in holders if not other.name and not self._parted(node, other)), None):
                self._join(node, twin, "same role")

    def _owners_differ(self, node: Node, other: Node) -> bool:
        """Whether one role is a speaker's, and the other that of someone who only has the speaker's name."""
        mine, theirs = (self._by_reference.get(side.reference.of or Reference()) for side in (node, other))
        if not mine or not theirs:
            return False
        return mine.cluster is not theirs.cluster and _has_voice(mine.cluster) != _has_voice(theirs.cluster)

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


def _compare_nodes(node: Node, other: Node) -> Verdict:
    """Whether the node's name could be a way of writing the other's."""
    # The type that is certain, or else that of the fuller name, says how to read both.
    family = node.family if node.reference.typed and not other.reference.typed else other.family
    person = family == "person"
    short, full = names.parse(node.name, person), names.parse(other.name, person)
    verdict = compare(short, full, person)
    if other.voice and is_pet_name(short, full):
        verdict = (Likeness.PART, "nickname")
    if verdict[0] == Likeness.PART and (family not in _SHORTENED or node.family == "place"):
        return Likeness.NONE, ""
    return verdict


def _may_follow(node: Node, other: Node, likeness: Likeness) -> bool:
    """Of two equal names only one looks for the other: the one that says less."""
    if likeness != Likeness.SAME:
        return likeness != Likeness.NONE
    if _shares_one_word(node, other):
        return not node.voice
    return other.rank < node.rank


def _shares_one_word(node: Node, other: Node) -> bool:
    """Whether a speaker and someone in the third person have no more in common than a name such as "Tom"."""
    return bool(node.voice) != bool(other.voice) and node.size == other.size == 1


def _lacks_a_middle_name(node: Node, match: Match) -> bool:
    """Whether only a middle name tells the two apart, and one of them is a speaker."""
    other, verdict = match
    return verdict == MIDDLE_NAME_LEFT_OUT and _has_voice(node.cluster + other.cluster)


def _select(found: list[Match], likeness: Likeness) -> list[tuple[Node, str]]:
    return [(other, why) for other, (like, why) in found if like == likeness]


def _has_voice(cluster: list[Node]) -> bool:
    return any(node.reference.speaker for node in cluster)


def _name_speakers(cluster: list[Node]) -> set[str]:
    """The names that turns gave as their `speaker`."""
    return {names.parse(node.name, True).key for node in cluster if node.reference.speaker and node.reference.name}


def _is_outsider(cluster: list[Node], users: list[Node]) -> bool:
    """Whether "Ana's brother Tom" is being taken for the user Tom, though Ana is not there to say "my brother"."""
    if not _has_voice(users) or _name_speakers(users):
        return False
    return any(node.reference.of and not node.reference.of.speaker for node in cluster)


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
