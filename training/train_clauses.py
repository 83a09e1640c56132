"""Trains the clause model: `python -m training.train_clauses`.

It tags each token of a message with its clause's label and with four flags. See docs/models.md.
"""

import random
import re
from dataclasses import dataclass, replace

import torch
from tokenizers import Tokenizer
from torch.nn import functional
from transformers import AutoModel

from training import fitting
from training.corpus import Message, Part, read_messages
from turnkeep_infra.models import clause_model
from turnkeep_infra.models.clause_model import FLAGS, NOT_KEPT
from turnkeep_infra.models.onnx_files import WEIGHTS

BASE_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS = 4
RATE = 2e-4

_MOST_TOKENS = 256
_UNKNOWN = -1
# A clause has one first token among many, and few states are passing, so these flags would be drowned out.
_FLAG_WEIGHTS = {"starts_clause": 4.0, "passing": 2.0, "public": 2.0, "name": 2.0}
_NEVER_PUBLIC = ("health", "medication", "money", "family", "partner", "account", "taste", "identity")
_PUNCTUATION = re.compile(r"['’]|[.,;:!?]+(?=\s|$)")
_OFTEN_LEFT_OUT = re.compile(r"(?i)\A(?:my|our|i'?m|i'?ve|(?:i|we)(?= \w+ed\b)) (?=\w+ \w+ \w)")


@dataclass(frozen=True)
class Example:
    tokens: list[int]
    labels: list[int]
    flags: list[list[int]]
    weights: list[float]


class Tagger(torch.nn.Module):
    def __init__(self, label_count: int) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            BASE_MODEL, add_pooling_layer=False, attn_implementation="eager", attention_probs_dropout_prob=0.0
        )
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, label_count + len(FLAGS))
        # Words that the corpus lacks must stay comparable with those that it has.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)

    def forward(self, tokens: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        scores: torch.Tensor = self.head(self.encoder(tokens, attention_mask=mask).last_hidden_state)
        return scores


def vary(message: Message, others: list[Message]) -> Message:
    """The message as someone else might have typed it: shorter, joined, clipped, in lines or unpunctuated."""
    parts = message.parts
    # Pasted and pretended words are known by what stands around them, so their messages stay whole.
    if not _has_foreign_words(message):
        choice = random.random()
        if choice < 0.2:
            start = random.randrange(len(parts))
            parts = parts[start : start + random.randint(1, 2)]
        elif choice < 0.35 and not _has_foreign_words(other := random.choice(others)):
            parts = parts + other.parts[:3]
        if random.random() < 0.12:
            parts = tuple(map(_clip, parts))
    if random.random() < 0.12 and "\n" not in message.text:
        parts = _break_into_lines(parts)
    if random.random() < 0.2:
        parts = tuple(replace(part, text=_PUNCTUATION.sub("", part.text) or part.text) for part in parts)
    elif random.random() < 0.2:
        parts = (*parts[:-1], replace(parts[-1], text=_toggle_full_stop(parts[-1].text)))
    return Message(parts)


def _clip(part: Part) -> Part:
    """On a phone, "my knee has never healed" becomes "knee has never healed"."""
    return part if part.label in NOT_KEPT else replace(part, text=_OFTEN_LEFT_OUT.sub("", part.text))


def _break_into_lines(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    """So that the model does not take a line break or a bullet for a sign of pasted text."""
    bullet = random.choice(["", "", "", "- ", "* "])
    broken, starts_line = [], False
    for part in parts:
        text = bullet + part.text if starts_line else part.text
        starts_line = text.endswith((".", "!", "?", ":"))
        broken.append(replace(part, text=f"{text}\n" if starts_line else text))
    return tuple(broken)


def _has_foreign_words(message: Message) -> bool:
    return any(part.label == "other" for part in message.parts)


def _toggle_full_stop(text: str) -> str:
    return f"{text}." if text[-1].isalnum() else text.rstrip(".!") or text


def make_example(message: Message, tokenizer: Tokenizer, labels: list[str]) -> Example:
    encoding = tokenizer.encode(clause_model.with_line_marks(message.text))
    example = Example(encoding.ids, [], [], [])
    spans, previous = list(message.spans()), None
    for start, end in encoding.offsets:
        span = next((span for span in spans if span[1] <= start < span[2] and start < end), None)
        if span is None:
            example.labels.append(0)
            example.flags.append([_UNKNOWN] * len(FLAGS))
            example.weights.append(0.0)
            continue
        part, part_start, _ = span
        flags = {
            "starts_clause": span is not previous,
            "passing": None if part.label in NOT_KEPT else part.passing,
            "public": False if part.label in _NEVER_PUBLIC else part.public,
            "name": _is_name(part, start - part_start, message),
        }
        example.labels.append(labels.index(part.label))
        example.flags.append([_UNKNOWN if (value := flags[flag]) is None else int(value) for flag in FLAGS])
        # A short clause matters about as much as a long one.
        example.weights.append(len(part.text.split()) ** -0.5)
        previous = span
    return example


def _is_name(part: Part, offset: int, message: Message) -> bool | None:
    """Capitals in tidy messages show the names. The model sees no case, so it learns to find them without."""
    if not message.text[0].isupper() or not part.text[offset].isalpha():
        return None
    word_start = offset
    while word_start and part.text[word_start - 1].isalpha():
        word_start -= 1
    word = re.split(r"\W", part.text[word_start:], maxsplit=1)[0]
    if word == "I" or word.islower():
        return False
    return True if word_start else None


def measure_loss(model: Tagger, batch: list[Example], kept: torch.Tensor) -> torch.Tensor:
    tokens = fitting.pad([example.tokens for example in batch], 0)
    labels = fitting.pad([example.labels for example in batch], 0)
    flags = fitting.pad([example.flags for example in batch], [_UNKNOWN] * len(FLAGS))
    weights = fitting.pad([example.weights for example in batch], 0.0)
    label_scores, flag_scores = model(tokens, tokens != 0).float().split([len(kept), len(FLAGS)], dim=-1)

    label_loss = functional.cross_entropy(label_scores.transpose(1, 2), labels, reduction="none")
    # Taking one topic for another is a small mistake beside keeping what should go, or the reverse.
    keep_score = label_scores[..., kept].logsumexp(-1) - label_scores[..., ~kept].logsumexp(-1)
    keep_loss = functional.binary_cross_entropy_with_logits(keep_score, kept[labels].float(), reduction="none")
    flag_loss = functional.binary_cross_entropy_with_logits(flag_scores, flags.clamp(min=0).float(), reduction="none")
    flag_loss = flag_loss * (flags != _UNKNOWN) * torch.tensor([_FLAG_WEIGHTS[flag] for flag in FLAGS])
    return ((0.5 * label_loss + 1.5 * keep_loss + flag_loss.sum(-1)) * weights).sum() / weights.sum()


def main() -> None:
    fitting.seed_everything()
    messages = read_messages("train")
    labels = sorted({part.label for message in messages for part in message.parts})
    tokenizer = Tokenizer.from_pretrained(BASE_MODEL)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_TOKENS)
    epochs = [[make_example(vary(m, messages), tokenizer, labels) for m in messages] for _ in range(EPOCHS)]

    model = Tagger(len(labels))
    kept = torch.tensor([label not in NOT_KEPT for label in labels])
    fitting.fit(
        model, epochs, lambda example: len(example.tokens), lambda batch: measure_loss(model, batch, kept), RATE
    )

    fitting.export(model, WEIGHTS / "clauses.onnx", {"labels": " ".join(labels)})
    tokenizer.no_truncation()
    tokenizer.save(str(WEIGHTS / "clauses.tokenizer.json"), pretty=False)


if __name__ == "__main__":
    main()
