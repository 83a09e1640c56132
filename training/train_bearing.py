"""Trains the bearing map: `python -m training.train_bearing`.

"Help me choose a jumper" and "wool gives me a rash" share no word, and little meaning. The map moves a question's
vector towards such statements. Stored vectors are left as they are. See docs/models.md.
"""

import numpy as np
import torch
from torch.nn import functional

from training import fitting
from training.corpus import read_bearings, read_messages
from turnkeep_infra.models import bearing_model
from turnkeep_infra.models.embedders import OnnxEmbedder
from turnkeep_services.language.passages import claim_passage
from turnkeep_services.recall.rewriting import as_statement

RANK = 64
STEPS = 150
RATE = 3e-3

_SHARPNESS = 20
# Without this pull back to the plain vector, the map forgets how to find a question's own words.
_PULL = 2.0
_OTHER_MESSAGES = 2000


def main() -> None:
    fitting.seed_everything()
    embedder, bearings = OnnxEmbedder(), read_bearings("train")
    statements = list(dict.fromkeys(bearing.statement for bearing in bearings))
    others = [message.text for message in read_messages("train")[::5][:_OTHER_MESSAGES]]
    stored = torch.tensor(np.array(embedder.passages([claim_passage(None, text) for text in statements + others])))
    questions = torch.tensor(np.array([embedder.query(as_statement(bearing.question)) for bearing in bearings]))
    wanted = torch.tensor([statements.index(bearing.statement) for bearing in bearings])

    down = torch.nn.Parameter(torch.randn(questions.shape[1], RANK) * 0.05)
    up = torch.nn.Parameter(torch.zeros(RANK, questions.shape[1]))
    optimizer = torch.optim.AdamW([down, up], lr=RATE, weight_decay=0.1)
    for _ in range(STEPS):
        moved = functional.normalize(questions + functional.dropout(questions, 0.2) @ down @ up)
        loss = functional.cross_entropy(_SHARPNESS * moved @ stored.T, wanted)
        torch.autograd.backward(loss + _PULL * (1 - (moved * questions).sum(-1)).mean())
        optimizer.step()
        optimizer.zero_grad()
    np.savez(bearing_model.FILE, down=down.detach().half().numpy(), up=up.detach().half().numpy())


if __name__ == "__main__":
    main()
