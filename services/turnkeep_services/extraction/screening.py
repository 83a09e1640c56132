"""What no extractor may read or keep: hidden text, words that are off the record, and secrets as names."""

from collections.abc import Sequence
from dataclasses import replace

from turnkeep_services.extraction import secret_names
from turnkeep_services.extraction.rules.text import speech
from turnkeep_services.extraction.utterance import Extractor, Findings, Utterance
from turnkeep_services.language import forget_requests, hidden_text
from turnkeep_services.language.forget_requests import ForgetRequest


class ScreenedExtractor:
    """Wraps the rules or the LLM, so that both keep the same promises."""

    def __init__(self, inner: Extractor) -> None:
        self._inner = inner

    def extract(self, turns: Sequence[Utterance]) -> list[Findings]:
        screened = [_screen_with_context(turn) for turn in turns]
        readable = [turn for turn in screened if turn.content.strip()]
        found = dict(zip((turn.id for turn in readable), self._inner.extract(readable), strict=True))
        return [_finish(turn, seen, found.get(turn.id, Findings())) for turn, seen in zip(turns, screened, strict=True)]


def read_requests(content: str) -> list[ForgetRequest]:
    """Find the requests to forget in a user's turn, leaving out what it quotes, pastes or hides."""
    if not forget_requests.may_hold_a_request(content):
        return []
    spoken, _ = speech.spoken(hidden_text.blank_hidden(content))
    return forget_requests.find_requests(speech.mask_quotations(spoken))


def _screen_with_context(turn: Utterance) -> Utterance:
    """Blank what may not be read, at the same length, so that the claims' offsets fit the stored turn."""
    screened: list[Utterance] = []
    announced: set[str | None] = set()
    for said in (*turn.context, turn):
        content = hidden_text.blank_hidden(said.content)
        if said.role == "user" and not (turn.is_section or turn.details):
            requests = read_requests(said.content)
            targets = {request.target for request in requests}
            is_off_the_record = "this_turn" in targets or said.speaker in announced
            content = "" if is_off_the_record else forget_requests.blank_requests(content, requests)
            announced.discard(said.speaker)
            if "next_turn" in targets:
                announced.add(said.speaker)
        screened.append(replace(said, content=content))
    return replace(screened[-1], context=tuple(earlier for earlier in screened[:-1] if earlier.content.strip()))


def _finish(turn: Utterance, screened: Utterance, findings: Findings) -> Findings:
    claims, skipped = findings.claims, findings.skipped
    if screened.content != turn.content:
        skipped = [*skipped, *_list_left_out(turn, screened)]
        if turn.details:
            # A fact that is given directly has the turn's whole text, with the gaps in it.
            claims = [claim.model_copy(update={"text": hidden_text.remove_hidden(turn.content)}) for claim in claims]
    return replace(findings, claims=secret_names.drop_secret_names(claims, screened), skipped=skipped)


def _list_left_out(turn: Utterance, screened: Utterance) -> list[tuple[str, str]]:
    if not screened.content:
        return [(turn.content, "off the record")]
    left_out = [(turn.content[start:end], "hidden text") for start, end in hidden_text.find_hidden(turn.content)]
    for request in read_requests(turn.content):
        if not screened.content[request.start : request.end].strip():
            left_out.append((turn.content[request.start : request.end], "a request to forget"))
    return left_out
