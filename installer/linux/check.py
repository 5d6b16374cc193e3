"""Installs dist/'s .deb and tarball in a clean Debian root, dictates with each as an ordinary user, and removes them.

Run as root, after setup.sh --dev and build.sh, with mmdebstrap installed:

    .venv/bin/python installer/linux/check.py [WHISPER_MODEL]
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
sys.path.append(str(CHECKOUT / "tests"))

from asmeant.desktop.autostart import APP_ID  # noqa: E402
from asmeant.recognizer.models import fetch  # noqa: E402
from support.pulse import Pulse, private_pulse  # noqa: E402
from support.x11 import Screen, running, wait_for, x11_screen  # noqa: E402

SPEECH = Path(__file__).resolve().parents[2] / "tests" / "fixtures" / "speech" / "dinner.flac"
HEARD = "Let's book the dinner for Thursday. No, sorry, Saturday. Ask for a quiet table."
MEANT = "Let's book the dinner for Saturday. Ask for a quiet table."
HOME = "home/ann"
PATIENCE_S = 300

# The mounts end with the command, so deleting the root can never reach through them.
_ENTER = """
root=$1 user=$2 shared=$3; shift 3
mount -t proc proc "$root/proc"; mount -t tmpfs tmpfs "$root/dev/shm"
for folder in $shared; do mkdir -p "$root$folder"; mount --bind "$folder" "$root$folder"; done
exec chroot --userspec="$user" "$root" env -i "$@"
"""


@dataclass
class Root:
    folder: Path
    screen: Screen
    pulse: Pulse

    def command(self, line: str, user: str = "ann") -> list[str]:
        variables = {name: self.pulse.env[name] for name in ("PULSE_SERVER", "ALSA_CONFIG_PATH")} | {
            "DISPLAY": self.screen.name,
            "HOME": "/root" if user == "root" else f"/{HOME}",
            "PATH": f"/{HOME}/.local/bin:/usr/sbin:/usr/bin",
            "LANG": "C.UTF-8",
            "DEBIAN_FRONTEND": "noninteractive",
        }
        shared = f"/tmp/.X11-unix {self.pulse.env['PULSE_RUNTIME_PATH']}"
        enter = ["unshare", "--mount", "sh", "-ec", _ENTER, "enter", str(self.folder), user, shared]
        return [*enter, *(f"{name}={value}" for name, value in variables.items()), "sh", "-c", line]

    def run(self, line: str, user: str = "ann", check: bool = True) -> str:
        done = subprocess.run(self.command(line, user), capture_output=True, text=True, timeout=3 * PATIENCE_S)
        if check and done.returncode:
            sys.exit(f"FAIL  {line}\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout.strip()

    def users_data(self) -> str:
        return self.run("cd && find .config/asmeant .local/share/asmeant -type f -exec cksum {} + | sort")


def expect(what: str, found: object, wanted: object) -> None:
    if found != wanted:
        sys.exit(f"FAIL  {what}: {found!r}, and not {wanted!r}")
    print(f"ok    {what}", flush=True)


@contextmanager
def clean_root(model: Path) -> Iterator[Root]:
    with tempfile.TemporaryDirectory() as name, x11_screen() as screen, private_pulse() as pulse:
        Path(pulse.env["PULSE_RUNTIME_PATH"]).chmod(0o755)
        root = Root(Path(name, "root"), screen, pulse)
        subprocess.run(["mmdebstrap", "--quiet", "--variant=apt", "bookworm", root.folder], check=True)
        shutil.copytree(CHECKOUT / "dist", root.folder / "srv/dist")
        shutil.copytree(model, root.folder / "srv/whisper")
        shutil.copy(SPEECH, root.folder / "srv/speech.flac")
        root.run("chmod -R a+rX /srv && useradd --create-home ann", "root")
        root.run("cd && mkdir -p .config/asmeant && echo \"model = '/srv/whisper'\" > .config/asmeant/settings.toml")
        yield root


def dictate(root: Root) -> str:
    def reaches(state: str) -> bool:
        return wait_for(lambda: app.poll() is not None or root.run("asmeant status", check=False) == state, PATIENCE_S)

    with running(root.command("exec asmeant"), stderr=None) as app:
        expect("the app gets ready", reaches("idle") and app.poll() is None, True)
        with root.screen.text_box(root.folder.parent) as box:
            expect("a text box has the focus", root.screen.xdotool("getactivewindow", "getwindowname"), "textbox")
            root.screen.xdotool("key", "ctrl+alt+space")
            expect("the hotkey starts a dictation", reaches("listening"), True)
            root.pulse.play(SPEECH)
            root.run("asmeant stop")
            text = box.settles_on(MEANT, PATIENCE_S)
        (root.folder.parent / "textbox.txt").unlink(missing_ok=True)
        root.run("asmeant quit")
        expect("the app quits", app.wait(PATIENCE_S), 0)
    return text


def use_and_remove(root: Root, share: str, removal: str, remover: str) -> None:
    shown = f"ls {share}/applications/{APP_ID}.desktop {share}/icons/hicolor/scalable/apps/{APP_ID}.svg 2>/dev/null"
    expect("there is no Python or compiler", root.run("command -v python3 || command -v cc", check=False), "")
    expect("there are a menu entry and an icon", root.run(f"{shown} | wc -l"), "2")
    expect("refine", root.run(f'echo "{HEARD}" | asmeant refine -'), MEANT)
    expect("written forms", root.run("echo 'It costs twenty five dollars.' | asmeant refine -"), "It costs $25.")
    expect("transcribe", root.run("asmeant transcribe /srv/speech.flac"), MEANT)
    expect("dictation", dictate(root), MEANT)
    data = root.users_data()
    root.run(removal, remover)
    expect("it is gone", root.run(f"{shown}; ls -d /opt/* ~/.local/bin/*; command -v asmeant", check=False), "")
    expect("the user's data stays", root.users_data(), data)


def main() -> None:
    with clean_root(fetch(sys.argv[1] if sys.argv[1:] else "base", lambda *_: None)) as root:
        print("The .deb", flush=True)
        root.run("apt-get update && apt-get install -qq --no-install-recommends /srv/dist/*.deb", "root")
        use_and_remove(root, "/usr/share", "apt-get purge -qq asmeant", "root")
        print("The tarball", flush=True)
        root.run("mkdir ~/'My apps' && cd ~/'My apps' && tar xf /srv/dist/*.tar.gz && asmeant/install.sh")
        use_and_remove(root, "~/.local/share", "cd ~/'My apps' && asmeant/install.sh --remove && rm -r asmeant", "ann")


if __name__ == "__main__":
    main()
