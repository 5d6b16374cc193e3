import math

import numpy as np
import torch
from peft import LoraConfig, PeftModel
from transformers import AutoModelForCausalLM

from asmeant.refiner import adapter
from asmeant.refiner.convert import convert
from asmeant.refiner.decoder import Decoder
from asmeant.training import medium
from asmeant.training.markup import parse
from asmeant.training.mixture import Corpora
from asmeant.training.simulate import truncate
from support.chat_model import checkpoint

LINES = ["<Um,> take the [red] {no,} blue one.", "It is on [1:Monday]. Bring cake. {Sorry, (1:Friday).}"]


def test_the_target_is_the_clean_text():
    assert [medium.meant(parse(line).spoken, {"friday": True}) for line in LINES] == [
        "Take the blue one.",
        "It is on Friday. Bring cake.",
    ]


def test_a_repair_that_is_cut_short_is_left_as_said():
    assert medium.meant(truncate(parse(LINES[0]).spoken, 5), {}) == "Take the red no,"


def test_a_spelling_that_code_cannot_check_is_not_taught():
    assert medium.meant(parse("Buy [1:flower]{, the baking kind(1=flour)}.").spoken, {}) is None


def test_an_adapter_trains_and_the_merged_file_agrees_with_torch(tmp_path, monkeypatch):
    folder, corpora = checkpoint(), Corpora([parse(line) for line in LINES])
    monkeypatch.setattr(medium, "_RATE", 0.2)  # so that one step, early in the warm-up, changes the model clearly
    assert math.isfinite(medium.train_medium(corpora, corpora, 3, tmp_path, tmp_path, "cpu"))

    convert(folder, tmp_path / "merged.gguf", "", tmp_path / adapter.FILE, adapter.SCALE)
    decoder = Decoder(tmp_path / "merged.gguf", threads=1, gpu=False, most_tokens=64)
    ids = decoder.tokens("我们 meet on Monday, no, on")
    decoder._read(ids, scored=False)
    ours = np.ctypeslib.as_array(decoder._context.get_logits_ith(-1), (decoder._model.n_vocab(),))

    config = LoraConfig(r=medium._RANK, lora_alpha=adapter.SCALE * medium._RANK, target_modules="all-linear")
    model = PeftModel.from_pretrained(
        AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32), tmp_path, config=config
    )
    with torch.no_grad():
        tuned = model(torch.tensor([ids])).logits[0, -1].numpy()
        with model.disable_adapter():
            plain = model(torch.tensor([ids])).logits[0, -1].numpy()
    assert np.std(ours - tuned) < np.std(plain - tuned) / 3
