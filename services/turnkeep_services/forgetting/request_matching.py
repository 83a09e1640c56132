"""Which facts a request to forget clearly means. Pure. When in doubt, it means none."""

import re
from collections.abc import Sequence

from turnkeep_infra.postgres.queries.forget_requests import SaidBeforeRow
from turnkeep_services.language import search_terms, wordlists
from turnkeep_services.language.forget_requests import ForgetRequest

_FILLER = wordlists.words("forget_requests", "filler")
_OUTDATED = wordlists.words("forget_requests", "outdated")
_SLOTS = {name: slot for slot in wordlists.load("forget_requests")["slots"] for name in wordlists.split(slot["names"])}
_AND_MY = re.compile(r" and (?=my )", re.IGNORECASE)


def match_facts(request: ForgetRequest, facts: Sequence[SaidBeforeRow]) -> list[SaidBeforeRow]:
    """A slot's earlier values match too, or the last of them would hold again."""
    matched = []
    for part in _AND_MY.split(request.words):
        said = search_terms.split(part)
        words = [word for word in said if word not in _FILLER]
        if all(word in search_terms.STOP_WORDS for word in words):
            continue
        offered = facts if _OUTDATED.isdisjoint(said) else [fact for fact in facts if fact["has_ended"]]
        if request.target == "own_detail":
            matched += [fact for fact in offered if _is_own_detail(words[1:], fact)]
        else:
            matched += [fact for fact in offered if _is_on_topic(words, fact)]
    return matched


def _read_terms(words: Sequence[str]) -> set[str]:
    return set(search_terms.text_terms(" ".join(word for word in words if word not in search_terms.STOP_WORDS)))


def _is_on_topic(words: list[str], fact: SaidBeforeRow) -> bool:
    """Every word is in the fact, or in a name of something that it mentions."""
    if words[0] in ("i", "where") and not fact["is_own"]:
        return False
    if words == ["where", "i", "live"]:
        return fact["attribute"] == "home"
    return _read_terms(words) <= set(search_terms.text_terms(" ".join([fact["text"], *fact["names"]])))


def _is_own_detail(words: list[str], fact: SaidBeforeRow) -> bool:
    """`words` are what follows "my"."""
    for at in range(len(words)):
        if (name := " ".join(words[at:])) in _SLOTS:
            return _fills_slot(name, words[:at], fact) or _has_phrase(["my", *words, "is"], fact)
    is_its_attribute = fact["is_own"] and _read_terms(words) == set(search_terms.text_terms(fact["attribute"]))
    return is_its_attribute or " ".join(words) in fact["roles"] or _has_phrase(["my", *words], fact)


def _fills_slot(name: str, narrowed_by: list[str], fact: SaidBeforeRow) -> bool:
    slot, text = _SLOTS[name], fact["text"]
    if not fact["is_own"] or {fact["attribute"], fact["topic"]}.isdisjoint(wordlists.split(slot["attributes"])):
        return False
    if not re.search(slot.get("value", ""), text) or ("unless" in slot and re.search(slot["unless"], text.lower())):
        return False
    return _read_terms(narrowed_by) <= set(search_terms.text_terms(text))


def _has_phrase(words: list[str], fact: SaidBeforeRow) -> bool:
    own_words = [word for word in search_terms.split(fact["text"]) if word not in _FILLER]
    phrase, text = (" ".join(search_terms.text_terms(" ".join(part))) for part in (words, own_words))
    return f" {phrase} " in f" {text} "
