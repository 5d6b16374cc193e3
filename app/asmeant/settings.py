"""Every setting, declared once: the file, the settings window and the manual derive from this."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

import tomli_w
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from asmeant import paths
from asmeant.errors import SettingsError

FORMAT = 1
_WINDOWS_PATH = "a Windows path needs single quotes"
MODIFIERS = ("ctrl", "alt", "shift", "super")
NAMED_KEYS = (
    *("space", "insert", "delete", "home", "end", "page_up", "page_down", "pause", "scroll_lock", "menu", "escape"),
    *(f"f{number}" for number in range(1, 21)),
)

Mode = Literal["revise", "append", "once"]
Newline = Literal["enter", "shift+enter", "space"]


def _hotkey(chord: str) -> str:
    """Such as "ctrl+alt+space" or "f9", with the modifiers in a fixed order. Empty for none."""
    *modifiers, key = (part.strip() for part in chord.lower().split("+"))
    typeable = len(key) == 1 and key.isascii() and key.isalnum()
    if chord and not (set(modifiers) <= set(MODIFIERS) and (typeable or key in NAMED_KEYS)):
        raise ValueError(f"{chord!r} is not a hotkey such as ctrl+alt+space or f9")
    if (typeable or key == "space") and set(modifiers) <= {"shift"}:
        raise ValueError(f"{chord!r} types a character, so it needs ctrl, alt or super")
    return "+".join([*(name for name in MODIFIERS if name in modifiers), key])


def _address(url: str) -> str:
    if url and not re.match(r"https?://[^/\s]", url):
        raise ValueError("a server's address starts with http:// or https://")
    return url.rstrip("/")


def _name_or_path(text: str) -> str:
    if re.search("[\b\t\n\f\r]", text):  # what TOML makes of "C:\temp\new.gguf"
        raise ValueError(f"it has a tab or a line break in it: {_WINDOWS_PATH}")
    return text


NameOrPath = Annotated[str, AfterValidator(_name_or_path)]
Hotkey = Annotated[str, AfterValidator(_hotkey)]
Address = Annotated[str, AfterValidator(_address)]
Language = Annotated[str, Field(pattern="^[a-z]{2,3}$")]


def _setting(default: Any, page: str, title: str, description: str, **limits: Any) -> Any:
    return Field(default, title=title, description=description, json_schema_extra={"page": page}, **limits)


class Profile(BaseModel):
    """How to type into some apps. It goes before the profiles that we ship."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    apps: tuple[str, ...] = Field(description="Window classes, app ids or program names; * is a wildcard")
    mode: Mode = "revise"
    newline: Newline = "space"
    key_delay_ms: int = Field(default=2, ge=0, le=200)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    microphone: str = _setting(
        "",
        "Dictation",
        "Microphone",
        "Where dictation and meetings listen. If it is unplugged, the system's default is used.",
    )
    languages: tuple[Language, ...] = _setting(
        ("en", "zh"), "Dictation", "Languages", "Speech is taken to be in one of these.", min_length=1
    )
    chinese_script: Literal["simplified", "traditional"] = _setting(
        "simplified", "Dictation", "Chinese script", "How Chinese is written."
    )
    spoken_commands: bool = _setting(
        True, "Dictation", "Spoken commands", 'Obey "new line", "comma" and "scratch that".'
    )
    sounds: bool = _setting(False, "Dictation", "Sounds", "Play a sound as dictation starts and stops.")
    overlay: bool = _setting(True, "Dictation", "Overlay", "Show the level, the state and text not yet typed.")

    hotkey: Hotkey = _setting("ctrl+alt+space", "Hotkeys", "Dictate", "Tap to start and stop, or hold to talk.")
    cancel_hotkey: Hotkey = _setting(
        "ctrl+alt+shift+space", "Hotkeys", "Cancel", "Stop at once. Nothing is erased, and the words are kept."
    )
    undo_hotkey: Hotkey = _setting("ctrl+alt+shift+z", "Hotkeys", "Undo", "Erase the last dictation.")
    insert_hotkey: Hotkey = _setting(
        "ctrl+alt+shift+i", "Hotkeys", "Insert", "Type the text that is held, or the last dictation again."
    )
    raw_hotkey: Hotkey = _setting(
        "ctrl+alt+shift+r", "Hotkeys", "Swap to raw", "Replace the last dictation by the words as they were heard."
    )

    model: NameOrPath = _setting(
        "auto",
        "Recognition",
        "Whisper model",
        "tiny, base, small or a larger name, a hub name or a folder. auto picks one that keeps up on this machine.",
        min_length=1,
    )
    device: Literal["auto", "cpu", "cuda"] = _setting(
        "auto", "Recognition", "Device", "Where the models run. Left automatic, a GPU is used if a trial on it works."
    )
    transcription_server: Address = _setting(
        "", "Recognition", "Transcription server", "An OpenAI-compatible address, used in place of Whisper."
    )
    transcription_model: str = _setting("whisper-1", "Recognition", "Server's model", "The model to ask it for.")

    refiner: NameOrPath = _setting(
        "small",
        "Refiner",
        "Refiner",
        "What removes fillers and applies your corrections. Turned off, the words are typed as heard.",
        min_length=1,
    )
    window_chunks: int = _setting(
        6,
        "Refiner",
        "Window size K",
        "How many chunks are cleaned together: how far back a correction reaches.",
        ge=1,
        le=12,
    )
    chunk_chars: int = _setting(80, "Refiner", "Chunk length", "The most characters in a chunk.", ge=20, le=200)

    chat_server: Address = _setting(
        "", "Chat model", "Chat server", "An OpenAI-compatible address, such as http://localhost:8080/v1."
    )
    chat_model: NameOrPath = _setting(
        "", "Chat model", "Chat model", "The server's model or, with no server, the path of a GGUF file."
    )

    profiles: tuple[Profile, ...] = _setting((), "Profiles", "Profiles", "How to type into particular apps.")

    record_others: bool = _setting(
        True, "Meetings", "Record the others", "Give the other side of a call a track of its own."
    )
    others_input: str = _setting(
        "", "Meetings", "Input for the others", "Where the others are heard: in this computer's sound, or on an input."
    )
    own_microphone: bool = _setting(
        False,
        "Meetings",
        "Only I speak into the microphone",
        "Your own track then takes corrections as dictation does.",
    )

    save_history: bool = _setting(False, "History", "Save history", "Keep dictations on disk, and not only in memory.")
    history_days: int = _setting(30, "History", "Days to keep", "Older dictations are deleted.", ge=1, le=3650)

    interface_language: Literal["system", "en", "zh"] = _setting(
        "system", "General", "Interface language", "The language of menus and windows."
    )
    theme: Literal["system", "light", "dark"] = _setting("system", "General", "Theme", "Light or dark windows.")
    start_at_login: bool = _setting(False, "General", "Start at login", "Start Asmeant when you log in.")

    def changed(self, /, **values: object) -> "Settings":
        """A copy with these values, which are checked."""
        try:
            return Settings.model_validate(self.model_dump() | values)
        except ValidationError as error:
            fault = error.errors()[0]
            reason = fault["msg"].removeprefix("Value error, ")
            raise SettingsError(f"{'.'.join(map(str, fault['loc']))}: {reason}") from error


class NewerFormatError(SettingsError):
    """The file is sound, but a later release wrote it."""


def settings_path() -> Path:
    return paths.config_dir() / "settings.toml"


_SLIPS = {
    "[“”‘’]": "quotes must be straight, not curly",
    "[\xa0\u3000]": "it has a no-break or full-width space",
    r'"[A-Za-z]:\\[^\\]': _WINDOWS_PATH,
}


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        at = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(at[1]) - 1] if at else ""
        causes = [cause for slip, cause in _SLIPS.items() if re.search(slip, line)]
        raise SettingsError(": ".join([str(error), *causes])) from error


def load() -> Settings:
    path = settings_path()
    try:
        values = _parsed(path.read_text(encoding="utf-8-sig"))
        if not isinstance(found := values.pop("format", FORMAT), int):
            raise SettingsError("format must be a number")
        if found <= FORMAT:
            return Settings().changed(**values)
    except FileNotFoundError:
        return Settings()
    except UnicodeError as error:
        raise SettingsError(f"{path} is not UTF-8 text: save it as UTF-8") from error
    except (OSError, SettingsError) as error:
        raise SettingsError(f"{path}: {error}") from error
    raise NewerFormatError(f"{path} has format {found}, and this release reads format {FORMAT}: upgrade Asmeant")


def save(settings: Settings) -> None:
    """Only what differs from the defaults is written. A file that cannot be read is set aside first."""
    path = settings_path()
    values = {"format": FORMAT} | settings.model_dump(mode="json", exclude_defaults=True)
    try:
        try:
            load()
        except NewerFormatError:
            raise
        except SettingsError:
            paths.set_aside(path)
        paths.write_atomically(path, tomli_w.dumps(values).encode())
    except OSError as error:
        raise SettingsError(f"Cannot save {path}: {error.strerror}") from error
