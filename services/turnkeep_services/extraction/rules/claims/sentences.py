"""The claims of one piece. Frames give them a slot where they can, and none says more or less than the piece."""

import re
from dataclasses import dataclass, replace
from uuid import UUID

from turnkeep_schemas.claims import Claim, Mention, Reference
from turnkeep_services.extraction.rules import frames
from turnkeep_services.extraction.rules.claims import assembly, labels, verbatim
from turnkeep_services.extraction.rules.claims.assembly import Source
from turnkeep_services.extraction.rules.frames.base import Frame, Scene
from turnkeep_services.extraction.rules.grammar import clauses
from turnkeep_services.extraction.rules.grammar.clauses import Clause
from turnkeep_services.extraction.rules.grammar.phrases import terms
from turnkeep_services.extraction.rules.grammar.references import GENDERS, NEUTER, Referents
from turnkeep_services.extraction.rules.grammar.statement import lay_out
from turnkeep_services.extraction.rules.grammar.surroundings import Surroundings
from turnkeep_services.extraction.rules.grammar.syntax import Word
from turnkeep_services.extraction.rules.text.pieces import Piece
from turnkeep_services.language import faithfulness, names, wordlists

_IMPERSONAL_TOPICS = wordlists.words("topics", "impersonal")
_PERSONAL_ATTRIBUTES = ("home", "employer", "school", "workplace")
_BRACKETED = re.compile(r"(?<!\s)\s*\((?:aka |a\.k\.a\. |also known as |or )?(\w[\w&. ]{0,30})\)")


@dataclass(frozen=True)
class _Match:
    """A frame that fits a clause, and the words that its claim would have."""

    scene: Scene
    frame: Frame
    words: list[Word]
    denied: list[Word]
    """The ", not Lille" of "I was born in Nantes, not Lille"."""


def read_piece(turn: Surroundings, index: int, piece: Piece, borrows: tuple[UUID, ...] = ()) -> list[Claim]:
    """At least one claim, for a piece that is worth keeping."""
    # What is promised is not yet so, so no frame may take it.
    if not verbatim.is_a_promise(piece.text) and (claims := read_framed(turn, index, piece, borrows)):
        return claims
    return [read_verbatim(turn, index, piece, borrows)]


def read_verbatim(turn: Surroundings, index: int, piece: Piece, borrows: tuple[UUID, ...] = ()) -> Claim:
    referents = turn.referents(index, piece)
    claim = verbatim.make_claim(referents, Source(turn.turn.id, piece, borrows), turn.turn.at)
    return _finish(turn, piece, referents, claim, referents.sentence.words)


def read_framed(turn: Surroundings, index: int, piece: Piece, borrows: tuple[UUID, ...] = ()) -> list[Claim]:
    """The claims that frames find, or none if those would not be true to the piece."""
    referents, source = turn.referents(index, piece), Source(turn.turn.id, piece, borrows)
    matches = [
        match
        for clause in clauses.asserted(referents.sentence, piece.question)
        for match in _match_clause(scene_of(turn, referents, clause), piece)
    ]
    if not matches:
        return []
    if piece.typed:
        matches = matches[:1]
    elif not piece.question and not (_is_worth_splitting(matches) and _says_it_all(matches, referents)):
        matches = _as_one_claim(matches, referents)
    claims = [
        _finish(turn, piece, referents, assembly.assemble(match.scene, match.frame, match.words, source), match.words)
        for match in matches
    ]
    is_own_wording = piece.shift is not None
    if is_own_wording and any(find_loss_in_span(claim, claims, turn.text) for claim in claims):
        return []
    return claims


def find_loss_in_span(claim: Claim, siblings: list[Claim], turn_text: str) -> str | None:
    """What the claim's span says that neither it nor an aside inside it, which is a claim of its own, has kept."""
    inside = [other.text for other in siblings if claim.start <= other.start and other.end <= claim.end]
    return faithfulness.find_loss(" ".join(inside), turn_text[claim.start : claim.end])


def scene_of(turn: Surroundings, referents: Referents, clause: Clause) -> Scene:
    return Scene(lay_out(referents.sentence, clause, turn.turn.at), referents, turn.at_work)


def _match_clause(scene: Scene, piece: Piece) -> list[_Match]:
    clause = scene.statement.clause
    if denied := assembly.find_denied(clause.own):
        stated = [word for word in clause.own if word.index < denied[0].index]
        clause = replace(clause, own=stated[:-1] if stated[-1].text == "," else stated)
        scene = replace(scene, statement=lay_out(scene.statement.sentence, clause, scene.statement.at))
    assembly.resolve_pronouns(scene.referents, clause.words, clause.subject)
    matches = []
    for frame in frames.match(scene):
        if _is_doubtful(scene, frame, piece):
            continue
        if denied:
            frame.endings.append(assembly.retraction(denied, frame.slot))
        matches.append(_Match(scene, frame, [word for word in clause.words if word not in frame.without], denied))
    return matches


def _is_doubtful(scene: Scene, frame: Frame, piece: Piece) -> bool:
    """Whether the frame would put the clause into a slot where it may not belong."""
    statement = scene.statement
    if statement.modal in ("would", "could", "should"):
        return True
    if frame.slot.attribute in _PERSONAL_ATTRIBUTES and frame.slot.owner.speaker:
        return piece.label.topic in _IMPERSONAL_TOPICS and frame.cue == "change"
    # In "they moved the deadline to May", who did it is beside the point.
    unknown_subject = any(
        (word.low in GENDERS or word.low in NEUTER) and word not in scene.referents.antecedents
        for word in statement.subject.words
    )
    return unknown_subject and (frame.open or frame.cue != "change")


def _as_one_claim(matches: list[_Match], referents: Referents) -> list[_Match]:
    """The one frame that can speak for the whole piece, with all of the piece's words, if there is such a frame."""
    sure = [match for match in matches if _is_sure(match.frame)] or matches[:1]
    if len({id(match.scene) for match in sure}) > 1 or _is_reversed_outside(sure[0], referents):
        return []
    return [replace(sure[0], words=[word for word in referents.sentence.words if word not in sure[0].denied])]


def _is_sure(frame: Frame) -> bool:
    return not frame.open or bool(frame.endings) or frame.kind == "preference"


def _is_worth_splitting(matches: list[_Match]) -> bool:
    """States can end one by one. The parts of a story are better left together, in the speaker's words."""
    for match in matches:
        clause = match.scene.statement.clause
        if clause.shared and clause.own and clause.own[0].tag == "TO":
            return False
    return any(_is_sure(match.frame) for match in matches) or all(match.frame.state for match in matches)


def _says_it_all(matches: list[_Match], referents: Referents) -> bool:
    """Whether claims with these words would, between them, keep all that the sentence says."""
    sentence = referents.sentence
    used = {word for match in matches for word in (*match.words, *match.denied)}
    left_out = [word for word in sentence.words if word not in used]
    if terms(left_out) or faithfulness.find_loss("", sentence.render(left_out)):
        return False
    return not any(_loses_its_scope(match, referents) for match in matches)


def _loses_its_scope(match: _Match, referents: Referents) -> bool:
    """ "I don't smoke or drink" must not give "I drink", nor "I think A and B" a certain B."""
    sentence, clause = referents.sentence, match.scene.statement.clause
    first = clause.own[0].index if clause.own else 0
    if first and sentence.words[first - 1].low == "but":
        return False
    before = sentence.render(word for word in sentence.words[:first] if not word.number and word.text.isascii())
    loss = faithfulness.find_loss(sentence.render(match.words), re.sub(r"\d", "", before))
    return bool(clause.shared and loss)


def _is_reversed_outside(match: _Match, referents: Referents) -> bool:
    """In "it's not true that I live in Lund", the words around the clause take its slot away."""
    before = [word for word in referents.sentence.words if word.index < match.words[0].index]
    return bool(faithfulness.NEGATION.search(referents.sentence.render(before)))


def _finish(turn: Surroundings, piece: Piece, referents: Referents, claim: Claim, words: list[Word]) -> Claim:
    # One piece can hold a harmless claim and a private one, so each is labelled by its own words.
    is_whole = piece.shift is None or (claim.start, claim.end) == (piece.start, piece.end)
    own_label = piece.label if is_whole else turn.tagging.label_span(claim.start, claim.end)
    is_open = not (piece.hedged or piece.secret or piece.reminder)
    public = is_open and labels.is_public(claim, own_label, referents, words)
    sensitive = labels.is_sensitive(claim, own_label, piece)
    claim = _with_acronyms(claim, referents, piece).model_copy(update={"public": public, "sensitive": sensitive})
    if piece.remember:
        claim = claim.model_copy(update={"importance": 1.0, "lasting": True})
        own_label = replace(own_label, passing=0.0)
    return labels.apply_label(claim, own_label, turn.turn.at)


def _with_acronyms(claim: Claim, referents: Referents, piece: Piece) -> Claim:
    """ "The Northgate Housing Alliance (NHA)" gives the entity a second name."""
    mentions = list(claim.mentions)
    for word, reference in list(referents.settled.items()):
        found = _BRACKETED.match(referents.sentence.text, word.end)
        if not found or all(mention.reference != reference for mention in mentions):
            continue
        if found[1].lower() == names.parse(word.text, False).acronym or found[0].strip() != f"({found[1]})":
            start, end = piece.span(*found.span(1))
            alias = Reference(name=found[1], type=reference.type, same_as=reference)
            mentions = [mention for mention in mentions if mention.reference.name != found[1]]
            mentions.append(Mention(reference=alias, start=start, end=end))
    return claim.model_copy(update={"mentions": tuple(mentions)})
