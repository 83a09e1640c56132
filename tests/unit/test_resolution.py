from uuid import uuid4

import pytest

from turnkeep_schemas.claims import THE_USER, Reference
from turnkeep_services.core.vocabulary import Vocabulary
from turnkeep_services.memory.resolution.clustering import cluster_references


def named(name, kind="person", role=""):
    return Reference(name=name, type=kind, typed=True, role=role, of=THE_USER if role else None)


def resolve(*references):
    found = cluster_references(
        {uuid4(): reference for reference in references}, [], "someone", Vocabulary({"patient": "person"})
    )
    return len(found.groups), len(found.suggestions)


MERGE, REVIEW, NEW = (1, 0), (2, 1), (2, 0)


@pytest.mark.parametrize(
    ("one", "other", "kind", "band"),
    [
        ("Prof. Ílka Søby", "Ilka Soby", "person", MERGE),
        ("Soby, Ilka", "Ilka Soby", "person", MERGE),
        ("I. Soby", "Ilka Soby", "person", MERGE),
        ("Ilka Maren Soby", "Ilka Soby", "person", MERGE),
        ("Bill Soby", "William Soby", "person", MERGE),
        ("Ilka", "Ilka Soby", "person", MERGE),
        ("Julia Soby", "Julio Soby", "person", REVIEW),
        ("Mr Soby", "Mrs Soby", "person", NEW),
        ("Anton Soby Jr", "Anton Soby", "person", NEW),
        ("Ilka Soby", "Ilka Dane", "person", NEW),
        ("Tollan & Reed, Inc.", "Tollan and Reed", "organization", MERGE),
        ("NRC", "Northern Rail Company Group", "organization", NEW),
        ("NRW", "Northern Rail Works", "organization", MERGE),
        ("Tollan GmbH", "Tollan Ltd", "organization", REVIEW),
        ("Tollan Fund II", "Tollan Fund III", "organization", NEW),
        ("Pier Nine", "Pier 9", "organization", MERGE),
        ("York", "York Harbour", "place", NEW),
        ("C++", "C#", "project", NEW),
    ],
)
def test_two_names_fall_into_a_band(one, other, kind, band):
    assert resolve(named(one, kind), named(other, kind)) == band


def test_a_first_name_that_fits_two_people_joins_neither_and_asks():
    assert resolve(named("Ilka"), named("Ilka Soby"), named("Ilka Dane")) == (3, 2)


def test_types_and_roles_keep_namesakes_apart():
    assert resolve(named("Chelsea"), named("Chelsea", "place"))[0] == 2
    assert resolve(named("Ilka", role="sister"), named("Ilka", role="boss"))[0] == 2
    assert resolve(named("Ilka", role="girlfriend"), named("Ilka", role="wife"))[0] == 1
    assert resolve(named("Ilka Soby", "patient"), named("Ilka Soby"))[0] == 1


def test_a_role_alone_means_its_only_holder():
    assert resolve(named("", role="sister"), named("Ilka", role="sister"))[0] == 1
    assert resolve(named("", role="sister"), named("Ilka", role="sister"), named("Runa", role="sister"))[0] == 3
    assert resolve(named("", role="friend"), named("Ilka", role="friend"))[0] == 2


def speaker(name):
    return Reference(name=name, type="person", typed=True, speaker=True)


def stated(name, of):
    return Reference(name=name, type="person", same_as=of, preferred=True)


def find_company(reference, *others, user="someone"):
    """The others that end up in one entity with the reference, which must not depend on their ids."""
    outcomes = set()
    for _ in range(8):
        clusters = cluster_references({uuid4(): ref for ref in (reference, *others)}, [], user, Vocabulary())
        (group,) = [{node.reference for node in g} for g in clusters.groups if reference in [n.reference for n in g]]
        outcomes.add(frozenset(group - {reference}))
    (company,) = outcomes
    return company


TOM, KELLER = Reference(name="Tom", type="person"), Reference(name="Tom Keller", type="person")


@pytest.mark.parametrize(
    ("user", "own"),
    [
        ("tom", [THE_USER]),
        ("someone", [THE_USER, stated("Tom", THE_USER)]),
        ("someone", [speaker("Tom")]),
        ("tom", [THE_USER, speaker("Tom"), stated("Tom", THE_USER)]),
    ],
    ids=["user", "stated name", "speaker", "all three"],
)
class TestSomeoneCalledTom:
    @pytest.mark.parametrize("name", ["Tom Keller", "Thomas Keller", "Thomas", "Anders Tom"])
    def test_is_not_a_person_with_a_longer_name(self, user, own, name):
        assert find_company(named(name), *own, user=user) == set()

    def test_leaves_the_bare_name_to_a_namesake(self, user, own):
        assert find_company(KELLER, TOM, named("Tom"), *own, user=user) == {TOM, named("Tom")}
        brother = Reference(name="Tom", type="person", typed=True, role="brother", of=own[0])
        assert find_company(brother, TOM, *own, user=user) == {TOM}

    def test_does_not_get_a_bare_name_that_two_others_fit(self, user, own):
        assert find_company(TOM, KELLER, named("Tom Dane"), *own, user=user) == set()
        assert find_company(TOM, named("Tom", role="boss"), named("Tom", role="son"), *own, user=user) == set()

    def test_gets_the_bare_name_when_no_other_person_has_it(self, user, own):
        assert find_company(TOM, named("Tom Tools", "organization"), *own, user=user) == set(own)

    def test_is_not_someone_who_goes_by_tom(self, user, own):
        alias = stated("Tom", named("Anders Holm"))
        assert find_company(alias, named("Anders Holm"), *own, user=user) == {named("Anders Holm")}

    def test_can_state_a_full_name(self, user, own):
        assert find_company(KELLER, stated("Tom Keller", own[0]), *own, user=user) >= set(own)

    def test_does_not_share_a_sister_with_a_namesake(self, user, own):
        mine, his = (Reference(type="person", typed=True, role="sister", of=owner) for owner in (own[0], TOM))
        assert find_company(his, mine, TOM, KELLER, *own, user=user) == set()


@pytest.mark.parametrize("name", ["Tom", "Keller", "T. Keller", "Tom Peter Keller"])
def test_a_part_of_the_users_full_name_is_not_the_user(name):
    assert find_company(named(name), THE_USER, stated("Tom Keller", THE_USER), KELLER) == set()


def test_the_brother_of_a_third_person_is_not_the_user():
    brother = Reference(name="Tom", type="person", typed=True, role="brother", of=named("Ana"))
    assert find_company(brother, THE_USER, named("Ana"), user="tom") == set()


@pytest.mark.parametrize(
    ("said", "name"),
    [("Tom", "Tom"), ("Tommy", "Tom"), ("Tom", "Thomas"), ("Tom", "Tom Keller"), ("Tom", "Thomas Dane")],
)
def test_a_first_name_or_nickname_finds_a_speaker(said, name):
    assert find_company(named(said), speaker(name), speaker("Ana")) == {speaker(name)}


def test_a_speakers_name_is_not_lost_to_a_surname():
    assert find_company(named("John"), speaker("John"), named("Elton John")) == {speaker("John")}


def test_two_speakers_who_share_a_first_name_are_two():
    assert find_company(speaker("Tom"), speaker("Tom Keller"), TOM, stated("Tom", speaker("Tom Keller"))) <= {TOM}
