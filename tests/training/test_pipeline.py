import math
from itertools import count

import numpy as np
import pytest
import torch
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from asmeant import paths
from asmeant.errors import AsmeantError
from asmeant.refiner.chat import ServerChat
from asmeant.refiner.labels import Mark, Role, encode
from asmeant.refiner.tagger import Tagger
from asmeant.text.words import split
from asmeant.training import scenes, small
from asmeant.training.backbone import BACKBONE, trimmed_encoder
from asmeant.training.network import EditModel
from asmeant.training.pipeline import train
from support.mock_server import chat_server


def run(folder, **options):
    plain = {"oral": [], "pairs": [], "sentences": [], "chat": None, "generate": 0, "voice": None, "recognise": None}
    plain |= {"size": "small"}
    return train(
        folder / "work", folder / "out", **plain | {"voiced": 0, "count": 40, "layers": 1, "device": "cpu"} | options
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"generate": 5}, "needs a chat model"),
        ({"voiced": 5}, "needs a Piper voice"),
        ({"size": "huge"}, "no Refiner size named huge"),
        ({"layers": 13}, "1 to 12 layers"),
        ({"count": 0}, "at least one example"),
        ({"device": "abacus"}, "abacus"),
        ({"oral": [paths.RESOURCES / "missing"]}, "missing is not a folder"),
    ],
)
def test_bad_options_are_refused_before_any_work(tmp_path, options, cause):
    with pytest.raises(AsmeantError, match=cause):
        run(tmp_path, **options)
    assert not (tmp_path / "work").exists()


def test_text_with_no_usable_line_is_refused(tmp_path):
    (tmp_path / "en.txt").write_text("Go [left.")
    with pytest.raises(AsmeantError, match="No English or Chinese dictation"):
        run(tmp_path, oral=[tmp_path])


def test_a_tiny_refiner_trains_and_llama_cpp_agrees_with_torch(tmp_path):
    try:
        hf_hub_download(BACKBONE, "model.safetensors")
    except Exception as error:
        pytest.skip(f"{BACKBONE} cannot be fetched: {type(error).__name__}")
    lines = (paths.RESOURCES / "oral/en-daily.txt").read_text(encoding="utf-8").splitlines()[:40]
    (tmp_path / "en.txt").write_text("\n".join(lines + lines[:1]), encoding="utf-8")
    numbers = count()

    def author(system, user):
        answers = {scenes.ORAL_PROMPT: f"Um, gate {next(numbers)}.", scenes.CLEAN_PROMPT: user.removeprefix("Um, ")}
        return answers.get(system, "yes")

    with chat_server(author) as server:
        report = run(tmp_path, oral=[tmp_path], chat=ServerChat(server.address, "any"), generate=3)
    assert (report.marked_up, report.generated, report.filtered_out) == (41, 3, 1)
    assert report.training + report.held_out == 43 and math.isfinite(report.held_out_loss)

    words = split("Um, meet me on Monday, no, Friday. 我们周五见。")
    tags = Tagger(tmp_path / "out", threads=1)(words)
    marks = marks_in_torch(tmp_path, words)
    assert np.ptp(marks) > 0.05
    assert [tag.mark_confidence for tag in tags] == pytest.approx(marks.max(axis=1), abs=0.003)
    assert [marks[index, tag.mark] for index, tag in enumerate(tags)] == pytest.approx(marks.max(axis=1), abs=0.003)


@torch.no_grad()
def marks_in_torch(folder, words):
    tokenizer = Tokenizer.from_file(str(folder / "out/tokenizer.json"))
    model = EditModel(trimmed_encoder(1, tokenizer)).eval()
    trained = [weight for group in small._optimizer(model).param_groups for weight in group["params"]]
    for weight, saved in zip(
        trained, torch.load(next(folder.glob("work/run-*/checkpoint.pt")))["weights"], strict=True
    ):
        weight.copy_(saved)
    encoded = encode(tokenizer, words)
    (states,) = model.encoder(input_ids=torch.tensor([encoded.ids])).last_hidden_state
    ends = torch.cat([states[encoded.first], states[encoded.last]], dim=-1)
    scores = model.out((model.hidden(ends) + model.place[encoded.place]).relu())
    return scores[:, len(Role) : len(Role) + len(Mark)].softmax(-1).numpy()
