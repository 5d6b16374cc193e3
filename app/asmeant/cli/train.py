"""`asmeant train`."""

from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from asmeant.cli.common import ModelOption, parts_for, settings_with
from asmeant.errors import AsmeantError

if TYPE_CHECKING:
    from asmeant.sound import Audio


def train(
    work: Annotated[Path, typer.Argument(help="The folder that keeps the progress.")],
    out: Annotated[Path, typer.Option(help="Where the Refiner goes.")],
    size: Annotated[str, typer.Option(help="small, the edit model, or medium, a language model's adapter.")] = "small",
    oral: Annotated[list[Path] | None, typer.Option(help="Marked-up text, in place of the project's own.")] = None,
    pairs: Annotated[list[Path] | None, typer.Option(help="JSON lines with oral and clean.")] = None,
    sentences: Annotated[list[Path] | None, typer.Option(help="JSON lines with text that must not change.")] = None,
    generate: Annotated[int, typer.Option(min=0, help="Dictations to ask the chat model for.")] = 0,
    voice: Annotated[Path | None, typer.Option(help="A Piper voice.")] = None,
    voiced: Annotated[int, typer.Option(min=0, help="Dictations to speak and recognise.")] = 0,
    model: ModelOption = None,
    count: Annotated[int, typer.Option(min=1, help="Examples to train on.")] = 100_000,
    layers: Annotated[int, typer.Option(help="Encoder layers that small keeps.")] = 8,
    device: Annotated[str, typer.Option(help="cpu or cuda.")] = "cpu",
) -> None:
    """Build a Refiner. Run it again to go on after an interruption."""
    if not all(map(find_spec, ["torch", "transformers", "peft"])):
        raise AsmeantError("Training needs torch: in a checkout, run installer/setup.sh --dev")

    from asmeant.engine.pipeline import transcribe
    from asmeant.engine.transcript import raw_of
    from asmeant.refiner.chat import load_chat
    from asmeant.training import pipeline

    settings = settings_with(model=model, refiner="off")
    parts = parts_for(settings) if voice and voiced else None

    def recognise(audio: "Audio") -> str:
        assert parts
        return raw_of(transcribe(audio, parts))

    report = pipeline.train(
        work,
        out,
        oral=oral or [],
        pairs=pairs or [],
        sentences=sentences or [],
        chat=load_chat(settings) if generate else None,
        generate=generate,
        voice=voice,
        recognise=recognise,
        voiced=voiced,
        size=size,
        count=count,
        layers=layers,
        device=device,
    )
    for name, value in asdict(report).items():
        print(f"{name.replace('_', ' '):16}{value}")
