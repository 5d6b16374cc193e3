"""setup.sh on make-believe systems, whose package managers and Python only write down what they are asked."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from asmeant.desktop.autostart import APP_ID, desktop_entry

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the make-believe systems are made of Linux's tools")

REPOSITORY = Path(__file__).parents[2]
PYTHON = """
case "$1 $2" in
"-m venv") mkdir -p "$4/bin"; cp "$0" "$4/bin/python" ;;
"-m pip") [ -z "$OFFLINE" ] && cp "$HOME/../bin/app" "${0%/*}/asmeant" ;;
esac
"""
MANAGERS = {
    "apt-get": {"apt-get": 'case $* in *--simulate*) printf "Reading\\nInst libportaudio2\\n" ;; esac'},
    "dnf": {"dnf": "", "rpm": "exit 1"},
    "pacman": {"pacman": '[ "$1" != --deptest ]'},
    "brew": {"brew": '[ "$1" != list ]', "uname": "echo Darwin", "xcode-select": ""},
}


class Machine:
    def __init__(self, folder, manager="apt-get", checkout="my checkout"):
        self.bin, self.home, self.checkout, self.log = (folder / name for name in ("bin", "home", checkout, "log"))
        shutil.copytree(REPOSITORY / "installer", self.checkout / "installer")
        shutil.copytree(REPOSITORY / "resources/icons", self.checkout / "resources/icons")
        (self.checkout / "pyproject.toml").write_text("one")
        self.home.mkdir()
        self.bin.mkdir()
        for tool in ("awk", "bash", "cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "rm", "sed"):
            (self.bin / tool).symlink_to(shutil.which(tool))
        common = {"app": "", "id": "echo 1000", "python3": PYTHON, "sudo": 'exec "$@"', "uname": "echo Linux"}
        for name, script in (common | MANAGERS[manager]).items():
            self.give(name, script)
        self.menu_entry = self.home / f".local/share/applications/{APP_ID}.desktop"

    def give(self, name, script):
        (self.bin / name).write_text(f'#!/bin/sh\necho "${{0##*/}} $*" >>"{self.log}"\n{script}\n')
        (self.bin / name).chmod(0o755)

    def setup(self, *options, **variables):
        self.log.write_text("")
        env = {"PATH": str(self.bin), "HOME": str(self.home)} | variables
        return subprocess.run([self.checkout / "installer/setup.sh", *options], env=env, capture_output=True, text=True)

    def ran(self, start):
        return [line.strip() for line in self.log.read_text().splitlines() if line.startswith(start)]


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


@pytest.mark.parametrize(
    ("manager", "command", "packages"),
    [
        ("apt-get", "sudo env DEBIAN_FRONTEND=noninteractive apt-get install", {"libportaudio2", "g++"}),
        ("dnf", "sudo dnf install", {"portaudio", "gcc-c++"}),
        ("pacman", "sudo pacman --sync", {"xcb-util-cursor", "gcc"}),
        ("brew", "brew install", {"python@3.12"}),
    ],
)
def test_a_fresh_machine_gets_its_packages_and_the_app_starts(tmp_path, manager, command, packages):
    machine = Machine(tmp_path, manager)
    assert machine.setup().returncode == 0
    (installation,) = machine.ran(command)
    assert packages <= set(installation.split()) and not {"xterm", "-"} & set(installation.split())
    (pip,) = machine.ran("python -m pip")
    assert pip.endswith(f"--editable {machine.checkout}")
    assert machine.menu_entry.exists() == (manager != "brew")
    assert machine.ran("")[-1] == "asmeant"


def test_a_second_run_only_starts_the_app_until_the_dependencies_change(machine):
    machine.setup("--no-start")
    assert not machine.ran("asmeant")
    machine.setup()
    assert machine.ran("") == ["id -u", "asmeant"]
    (machine.checkout / "pyproject.toml").write_text("two")
    machine.setup()
    assert machine.ran("python -m pip") and not machine.ran("python3 -m venv")


def test_no_password_is_asked_for_where_the_packages_are_there(machine):
    machine.give("apt-get", "echo 0 newly installed")
    assert machine.setup().returncode == 0
    assert not machine.ran("sudo")


def test_dev_adds_the_test_tools_and_takes_torch_first(machine):
    machine.setup("--no-start")
    assert machine.setup("--dev").returncode == 0
    assert "xvfb" in machine.ran("sudo env")[0]
    torch, app = machine.ran("python -m pip")
    assert "torch==" in torch and app.endswith("[dev]")
    assert not machine.ran("asmeant")


def test_an_installation_that_failed_is_tried_again(machine):
    failed = machine.setup(OFFLINE="1")
    assert failed.returncode == 1 and "pip could not install" in failed.stderr
    assert not machine.menu_entry.exists()
    assert machine.setup().returncode == 0
    assert machine.ran("python -m pip") and machine.ran("asmeant")


def test_the_menu_entry_survives_an_awkward_folder_name(tmp_path):
    machine = Machine(tmp_path, checkout='100% "我的" $apps')
    machine.setup("--no-start")
    program = desktop_entry([str(machine.checkout / ".venv/bin/asmeant")]).decode().splitlines()[-1]
    assert {program, f"Icon={APP_ID}"} <= set(machine.menu_entry.read_text("utf-8").splitlines())
    assert (machine.home / f".local/share/icons/hicolor/scalable/apps/{APP_ID}.svg").exists()


@pytest.mark.parametrize(
    ("program", "script", "options", "variables", "cause"),
    [
        ("app", "", ["--quick"], {}, "There is no option --quick"),
        ("python3", "exit 1", [], {}, "Python 3.11 or newer is needed"),
        ("app", "", [], {"PYTHON": "/no/python"}, "/no/python is not Python 3.11"),
        ("apt-get", "exit 100", [], {}, "apt could not install"),
        ("id", "echo 0", [], {"SUDO_USER": "ann"}, "without sudo"),
    ],
)
def test_a_failure_names_its_cause(machine, program, script, options, variables, cause):
    machine.give(program, script)
    failed = machine.setup(*options, **variables)
    assert failed.returncode == 1 and cause in failed.stderr.splitlines()[-1]
    assert not machine.ran("asmeant")
