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
