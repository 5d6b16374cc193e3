"""Any OpenAI-compatible transcription server as the recogniser."""

from collections.abc import Callable

from asmeant.errors import ServerError
from asmeant.recognizer.base import Heard, Hint
from asmeant.servers import origin, post
from asmeant.sound import Audio, to_wav
from asmeant.text.words import has_han

TIMEOUT_S = 30


class ServerRecognizer:
    def __init__(self, address: str, model: str, timeout_s: float = TIMEOUT_S) -> None:
        self._address = address
        self._model = model
        self._timeout_s = timeout_s

    def recognize(self, audio: Audio, hint: Hint) -> Heard:
        fields = {"model": self._model, "response_format": "json"}
        if len(hint.languages) == 1:
            fields["language"] = hint.languages[0]
        if hint.terms:
            fields["prompt"] = ", ".join(hint.terms[-50:])
        files = {"file": ("speech.wav", to_wav(audio), "audio/wav")}
        text = post(self._address, "/audio/transcriptions", timeout_s=self._timeout_s, data=fields, files=files).get(
            "text"
        )
        if not isinstance(text, str):
            raise ServerError(f"{origin(self._address)} answered with no transcript")
        others = [code for code in hint.languages if code != "zh"]
        chinese = not others or (has_han(text) and "zh" in hint.languages)
        return Heard(" ".join(text.split()), "zh" if chinese else others[0])

    def preview(self, audio: Audio, hint: Hint, abandon: Callable[[], bool]) -> Heard | None:
        """None: a request cannot be taken back, and may be paid for."""
        return None
