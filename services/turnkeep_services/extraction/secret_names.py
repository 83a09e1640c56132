"""Keeps secrets from becoming entities. A password looks like a name to the parser and to an LLM."""

from turnkeep_schemas.claims import Claim, Reference
from turnkeep_services.extraction.utterance import Utterance
from turnkeep_services.language import secrets


def drop_secret_names(claims: list[Claim], turn: Utterance) -> list[Claim]:
    """Take every reference to a secret out of the claims, and keep those that hold one out of public summaries."""
    if not claims:
        return claims
    claims = _complete_bare_secret(claims, turn)
    texts = [turn.content, *(earlier.content for earlier in turn.context), *(claim.text for claim in claims)]
    names = [reference.name for claim in claims for reference in claim.references()]
    masker = secrets.Masker([*texts, *names])
    if not masker.values:
        return claims
    cleaner = _Cleaner(masker, texts, turn.voice)
    return [cleaner.clean_claim(claim) for claim in claims]


def _complete_bare_secret(claims: list[Claim], turn: Utterance) -> list[Claim]:
    """Give a secret that answers a question the question's words, without which nothing would mask it."""
    if not turn.context or any(secrets.find_secrets(claim.text) for claim in claims):
        return claims
    question = turn.context[-1]
    if not (statement := secrets.complete_answer(question.content, turn.content)):
        return claims
    return [claims[0].model_copy(update={"text": statement, "borrows": (question.id,)})]


class _Cleaner:
    def __init__(self, masker: secrets.Masker, texts: list[str], voice: Reference) -> None:
        self._masker = masker
        self._voice = voice
        self._whole = "\n".join(texts).casefold()
        self._masked = "\n".join(map(masker.mask, texts)).casefold()

    def clean_claim(self, claim: Claim) -> Claim:
        slot = claim.slot.model_copy(
            update={"owner": self._clean(claim.slot.owner) or self._voice, "entity": self._clean(claim.slot.entity)}
        )
        mentions = [
            mention.model_copy(update={"reference": reference})
            for mention in claim.mentions
            if (reference := self._clean(mention.reference))
        ]
        subject = self._clean(claim.subject) or self._voice
        update = {"subject": subject, "target": self._clean(claim.target), "slot": slot, "mentions": tuple(mentions)}
        cleaned = claim.model_copy(update=update)
        masked = self._masker.mask(claim.text)
        if masked != claim.text:
            cleaned = cleaned.model_copy(update={"public": False})
        if masked != secrets.mask_secrets(claim.text):
            # Apart from its turn, nothing would show that this is a secret. A question still finds it in the turn.
            cleaned = cleaned.model_copy(update={"text": masked, "object": self._masker.mask(claim.object)})
        return cleaned

    def _clean(self, reference: Reference | None) -> Reference | None:
        """Return None for a reference that is itself a secret."""
        if reference is None or reference.speaker:
            return reference
        if self._is_secret(reference.name) or self._is_secret(reference.role):
            return None
        owner = reference.of and (self._clean(reference.of) or self._voice)
        return reference.model_copy(update={"of": owner, "same_as": self._clean(reference.same_as)})

    def _is_secret(self, name: str) -> bool:
        """A name that is also said outside any secret is a true name: the dog Biscuit, and the password Biscuit."""
        folded = name.casefold()
        if folded in self._masked:
            return False
        return folded in self._whole or self._masker.mask(name) != name
