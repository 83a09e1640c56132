"""People who only share a name with what is to be forgotten: Emily Johnson, beside the Johnson account. Pure."""

from collections.abc import Iterable, Sequence

from turnkeep_infra.postgres.queries.erasure import EntityNamesRow
from turnkeep_services.forgetting.erased_names import is_bare_name, list_names
from turnkeep_services.forgetting.name_parts import is_possessive, split_name
from turnkeep_services.forgetting.wording import Phrases, WholeWords


def find_namesakes(
    phrase: str, entities: Sequence[EntityNamesRow], fact_texts: Iterable[str], turn_texts: Iterable[str]
) -> list[EntityNamesRow]:
    """Find the people whose longer names hold the phrase, if it also names something that no fact ties them to.

    Where the phrase names nothing else, those people are what it means.
    """
    anywhere = Phrases([phrase])
    holding = [entity for entity in entities if any(map(anywhere.search, list_names([entity])))]
    people = [entity for entity in holding if _is_person_with_longer_name(entity, phrase)]
    if not people:
        return []
    outside_their_names = Phrases([phrase], spared=list_names(people))
    is_another_entity = any(
        _is_something_of_its_own(entity) and outside_their_names.search(entity["name"])
        for entity in holding
        if not _is_person_with_longer_name(entity, phrase)
    )
    if not is_another_entity and not _is_said_with_article(phrase, outside_their_names, turn_texts):
        return []
    about_it = "\0".join(filter(outside_their_names.search, fact_texts))
    tied = {about_it[start:end] for start, end in WholeWords(person["name"] for person in people).spans(about_it)}
    return [person for person in people if person["is_user"] or person["name"] not in tied]


def _is_person_with_longer_name(entity: EntityNamesRow, phrase: str) -> bool:
    if entity["base_type"] != "person":
        return False
    wanted = split_name(phrase)
    return bool(wanted) and any(wanted < split_name(name) for name in list_names([entity]))


def _is_said_with_article(phrase: str, outside_names: Phrases, texts: Iterable[str]) -> bool:
    """Whether a text says "the Johnson", which nobody calls a person."""
    with_article = WholeWords([f"the {phrase}"])
    for text in texts:
        ends = {end for _, end in with_article.spans(text)}
        if ends and any(end in ends for _, end in outside_names.spans(text)):
            return True
    return False


def _is_something_of_its_own(entity: EntityNamesRow) -> bool:
    if entity["is_user"] or is_possessive(entity["name"]):
        return False
    if entity["base_type"] == "person":
        # "Mr Johnson" may be any of them; "my sister Anna" is someone else.
        return bool(entity["roles"])
    return " " in entity["name"] or not is_bare_name(entity)
