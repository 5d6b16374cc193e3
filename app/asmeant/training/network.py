"""The edit model in torch: an encoder, a small head for each word, and a CRF over the roles."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from asmeant.refiner.labels import PLACES, Mark, Role
from asmeant.training.fit import has_bfloat16

IGNORE = -100
_HEAD_WIDTH = 384
_NEVER = -1e4


@dataclass(frozen=True)
class Batch:
    ids: Tensor
    attention: Tensor
    first: Tensor
    last: Tensor
    place: Tensor
    present: Tensor
    """Batch by word: False on padding."""
    allowed: Tensor
    """Batch by word by role: the roles that agree with the label."""
    marks: Tensor
    proper: Tensor

    def to(self, device: str) -> "Batch":
        return Batch(**{name: tensor.to(device) for name, tensor in vars(self).items()})


class EditModel(nn.Module):
    def __init__(self, encoder: Any) -> None:
        super().__init__()
        self.encoder = encoder
        self.hidden = nn.Linear(2 * encoder.config.hidden_size, _HEAD_WIDTH)
        self.place = nn.Parameter(torch.zeros(PLACES, _HEAD_WIDTH))
        self.out = nn.Linear(_HEAD_WIDTH, len(Role) + len(Mark) + 2)
        self.transitions = nn.Parameter(torch.eye(len(Role)))

    def forward(self, batch: Batch) -> Tensor:
        """The loss, by word."""
        with torch.autocast(batch.ids.device.type, torch.bfloat16, enabled=has_bfloat16(batch.ids.device)):
            states = self.encoder(input_ids=batch.ids, attention_mask=batch.attention).last_hidden_state
        rows = torch.arange(len(states), device=states.device)[:, None]
        ends = torch.cat([states[rows, batch.first], states[rows, batch.last]], dim=-1).float()
        scores = self.out(functional.relu(self.hidden(ends) + self.place[batch.place]))
        roles, marks, proper = scores.split([len(Role), len(Mark), 2], dim=-1)
        both = torch.cat([roles, roles.masked_fill(~batch.allowed, _NEVER)])
        free, labelled = self._log_partition(both, batch.present.repeat(2, 1)).chunk(2)
        # The roles are also taught word by word, which the encoder learns from sooner than from the CRF.
        agreeing = roles.log_softmax(-1).masked_fill(~batch.allowed, _NEVER).logsumexp(-1)
        loss = (free - labelled).sum() - 0.3 * agreeing[batch.present].sum()
        loss += 0.5 * functional.cross_entropy(marks.flatten(0, 1), batch.marks.flatten(), reduction="sum")
        loss += 0.2 * functional.cross_entropy(proper.flatten(0, 1), batch.proper.flatten(), reduction="sum")
        by_word: Tensor = loss / batch.present.sum()
        return by_word

    def _log_partition(self, scores: Tensor, present: Tensor) -> Tensor:
        total = scores[:, 0]
        for index in range(1, scores.shape[1]):
            step = (total[:, :, None] + self.transitions).logsumexp(1) + scores[:, index]
            total = torch.where(present[:, index, None], step, total)
        return total.logsumexp(-1)
