"""Plays clips to another live transcriber. The peer's own Python runs this file, so it imports nothing of ours.

The argument is the setup, as JSON. Each line of stdin is a clip, and each line of stdout is what the peer showed
for it: the seconds from the first sample, and the whole text from then on.
"""

import asyncio
import base64
import json
import os
import sys
import threading
import time
from collections.abc import Iterator

_BYTES_PER_S = 2 * 16000
_BLOCK_BYTES = _BYTES_PER_S // 50
_REST_S = 0.2


class Screen:
    def __init__(self) -> None:
        self.shown: list[tuple[float, str]] = []
        self._began = time.monotonic()
        self.text = ""

    def now_s(self) -> float:
        return time.monotonic() - self._began

    def blocks(self, pcm: bytes) -> Iterator[tuple[float, bytes]]:
        """Each with the time to wait until a microphone would deliver it."""
        self._began = time.monotonic()
        for start in range(0, len(pcm), _BLOCK_BYTES):
            block = pcm[start : start + _BLOCK_BYTES]
            yield max(0, (start + len(block)) / _BYTES_PER_S - self.now_s()), block

    def show(self, text: str) -> None:
        if (text := " ".join(text.split())) != self.text:
            self.text = text
            self.shown.append((self.now_s(), text))

    def finish(self) -> None:
        self.shown.append((self.now_s(), self.text))


class WhisperLiveKit:
    """Its default policy, SimulStreaming, which is greedy: the encoder runs on CTranslate2, the decoder on torch."""

    def __init__(self, setup: dict[str, str]) -> None:
        from whisperlivekit import TranscriptionEngine
        from whisperlivekit.whisper import _ALIGNMENT_HEADS

        self._engine = TranscriptionEngine(
            backend="faster-whisper",
            encoder_model_path=setup["folder"],
            decoder_model_path=setup["checkpoint"],
            # It picks a size's own heads only for a checkpoint that it downloads by name.
            custom_alignment_heads=_ALIGNMENT_HEADS[setup["size"]].decode(),
            lan="en",
            pcm_input=True,
            warmup_file="",
        )

    def play(self, pcm: bytes, language: str, screen: Screen) -> None:
        self._engine.asr.cfg.language = language  # SimulStreaming ignores the language of a session
        asyncio.run(self._session(pcm, screen))

    async def _session(self, pcm: bytes, screen: Screen) -> None:
        from whisperlivekit import AudioProcessor

        async def speak() -> None:
            for wait_s, block in screen.blocks(pcm):
                await asyncio.sleep(wait_s)
                await processor.process_audio(block)
            await processor.process_audio(b"")

        processor = AudioProcessor(transcription_engine=self._engine)
        results = await processor.create_tasks()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(speak())
            async for result in results:
                screen.show("".join(line.text or "" for line in result.lines) + result.buffer_transcription)
        screen.finish()
        await processor.cleanup()


class RealtimeSTT:
    """Its dictation loop: a recording ends at each pause, and shows previews until its final text comes."""

    def __init__(self, setup: dict[str, str]) -> None:
        from RealtimeSTT import AudioToTextRecorder

        self._changed = threading.Condition()
        self._screen = Screen()
        self._texts: list[str] = []
        self._finals = 0
        self._recorder = AudioToTextRecorder(
            model=setup["folder"],
            device="cpu",
            compute_type="int8",
            beam_size=1,
            beam_size_realtime=1,
            enable_realtime_transcription=True,
            use_main_model_for_realtime=True,
            silero_backend="raw_onnx",  # as "auto" chooses, but with no download to fall back on
            min_length_of_recording=0,  # it ignores a stop that comes sooner
            use_microphone=False,
            spinner=False,
            no_log_file=True,
            on_recording_start=lambda: self._texts.append(""),
            on_realtime_transcription_update=self._preview,
        )
        threading.Thread(target=self._collect, daemon=True).start()

    def play(self, pcm: bytes, language: str, screen: Screen) -> None:
        self._screen, self._texts, self._finals = screen, [], 0
        self._recorder.language = language
        self._recorder.clear_audio_queue()
        for wait_s, block in screen.blocks(pcm):
            time.sleep(wait_s)
            self._recorder.feed_audio(block)
        self._recorder.flush_audio_input()
        self._recorder.drain_audio_input()
        if self._recorder.is_recording:
            self._recorder.stop()
        with self._changed:
            self._changed.wait_for(lambda: self._finals >= len(self._texts))
            screen.finish()

    def _preview(self, text: str) -> None:
        with self._changed:
            if self._finals < len(self._texts):
                self._texts[-1] = text
                self._screen.show(" ".join(self._texts))

    def _collect(self) -> None:
        while True:
            text = self._recorder.text()
            with self._changed:
                self._texts[self._finals] = text
                self._finals += 1
                self._screen.show(" ".join(self._texts))
                self._changed.notify()


def _rest() -> None:
    """We are suspended between clips, so work that is left over would slow the next one."""
    while True:
        used_s = time.process_time()
        time.sleep(_REST_S)
        if time.process_time() - used_s < _REST_S / 4:
            return


def _die(failure: threading.ExceptHookArgs) -> None:
    """A clip would wait for ever on a thread that has failed."""
    print(repr(failure.exc_value), file=sys.stderr, flush=True)
    os._exit(1)


def main() -> None:
    setup = json.loads(sys.argv[1])
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # the peers print
    threading.excepthook = _die
    peer = WhisperLiveKit(setup) if setup["name"] == "whisperlivekit" else RealtimeSTT(setup)
    for line in sys.stdin:
        clip, screen = json.loads(line), Screen()
        peer.play(base64.b64decode(clip["pcm"]), clip["language"], screen)
        _rest()
        print(json.dumps(screen.shown), file=answers, flush=True)


if __name__ == "__main__":
    main()
