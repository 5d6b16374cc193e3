"""The recipes, on a stand-in for the bundle. installer/linux/check.py tries the real packages."""

import os
import plistlib
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import soxr
import wordfreq
from PySide6.QtGui import QImage

from asmeant.desktop.autostart import APP_ID
from support.x11 import require

REPOSITORY = Path(__file__).parents[2]
INSTALLER = REPOSITORY / "installer"
ROWS = [line.split() for line in (INSTALLER / "packages.txt").read_text().splitlines() if line[:1].isalpha()]


def output(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture
def checkout(tmp_path):
    """As PyInstaller leaves it."""
    shutil.copytree(REPOSITORY / "resources/icons", tmp_path / "resources/icons")
    for name in ("dist", "build/work/asmeant", "build/bundle/asmeant/_internal"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "build/bundle/asmeant/_internal/LICENCES.txt").write_text("The licences")
    (program := tmp_path / "build/bundle/asmeant/asmeant").write_text("#!/bin/sh\necho started")
    program.chmod(0o755)
    return tmp_path


@pytest.fixture
def dist(checkout):
    require("dpkg-deb")
    output(INSTALLER / "linux/package.sh", "1.2.3", cwd=checkout)
    return checkout / "dist"


def test_every_package_has_a_role_and_a_name_for_each_manager():
    assert {(row[0], len(row)) for row in ROWS} == {("run", 5), ("build", 5), ("test", 5)}


def test_the_deb_depends_on_what_the_app_loads_and_on_nothing_else(dist):
    (deb,) = dist.glob("asmeant_1.2.3_*.deb")
    libc, *depends = output("dpkg-deb", "--field", deb, "Depends").strip().split(", ")
    assert libc.startswith("libc6 (>= 2.") and depends == [row[1] for row in ROWS if row[0] == "run"]
    files = output("dpkg-deb", "--contents", deb)
    for name in ("bin/asmeant -> /opt/asmeant/asmeant", f"{APP_ID}.desktop", f"{APP_ID}.svg", "doc/asmeant/copyright"):
        assert name in files


def test_the_tarball_adds_itself_to_the_menu_and_takes_only_itself_away(dist, tmp_path):
    (home := tmp_path / "home").mkdir()
    (words := home / ".local/share/asmeant/dictionary.json").parent.mkdir(parents=True)
    words.write_text("mine")
    (apt := tmp_path / "apt-get").write_text("#!/bin/sh")
    apt.chmod(0o755)
    env = {"HOME": str(home), "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    output("tar", "xf", *dist.glob("asmeant-1.2.3-linux-*.tar.gz"), cwd=home)
    assert (home / "asmeant/LICENCES.txt").read_text() == "The licences"

    output(home / "asmeant/install.sh", env=env)
    assert output(home / ".local/bin/asmeant") == "started\n"
    assert f'Exec="{home}/asmeant/asmeant"' in (home / f".local/share/applications/{APP_ID}.desktop").read_text("utf-8")

    output(home / "asmeant/install.sh", "--remove", env=env)
    assert [file for file in (home / ".local").rglob("*") if not file.is_dir()] == [words]


def test_the_windows_installer_compiles_without_a_warning(checkout):
    require("makensis", "bash")
    icon = QImage(32, 32, QImage.Format.Format_ARGB32)
    icon.fill(0)
    icon.save(str(checkout / "build/work/asmeant/asmeant.ico"))
    output("bash", INSTALLER / "windows/package.sh", "1.2.3", cwd=checkout)
    assert (checkout / "dist/Asmeant-1.2.3-windows-x64.exe").read_bytes().startswith(b"MZ")


def test_the_mac_app_declares_the_microphone_and_accessibility():
    info, entitlements = (
        plistlib.loads((INSTALLER / f"macos/{name}.plist").read_bytes()) for name in ("Info", "entitlements")
    )
    assert info["NSMicrophoneUsageDescription"] and info["NSAccessibilityUsageDescription"] and info["LSUIElement"]
    assert entitlements["com.apple.security.device.audio-input"]


def test_the_scripts_pass_shellcheck():
    require("shellcheck")
    assert output("shellcheck", "--external-sources", *INSTALLER.rglob("*.sh"), cwd=REPOSITORY) == ""


def test_the_licences_are_those_of_what_is_bundled():
    text = runpy.run_path(str(INSTALLER / "licences.py"))["licences"]([soxr.__file__, wordfreq.__file__])
    titles = {section.split()[0] for section in text.split("=" * 79)[1::2]}
    assert {"Python", "soxr", "wordfreq", "LGPL-3.0"} <= titles and "pytest" not in titles
    assert "CC BY-SA 4.0" in text and "Rob Sykes" in text


@pytest.mark.parametrize("original", ["/opt/mine", None])
def test_a_program_that_the_bundle_opens_gets_the_users_library_path(monkeypatch, original):
    monkeypatch.setenv("LD_LIBRARY_PATH", "/opt/asmeant/_internal")
    monkeypatch.delenv("LD_LIBRARY_PATH_ORIG", raising=False)
    monkeypatch.setenv("PYINSTALLER_RESET_ENVIRONMENT", "0")
    if original:
        monkeypatch.setenv("LD_LIBRARY_PATH_ORIG", original)
    runpy.run_path(str(INSTALLER / "launch.py"))["restore_library_path"]()
    assert output(sys.executable, "-c", "import os; print(os.getenv('LD_LIBRARY_PATH'))") == f"{original}\n"
    assert os.environ["PYINSTALLER_RESET_ENVIRONMENT"] == "1"


def test_a_processor_that_is_too_old_for_the_bundle_is_named(tmp_path):
    require_avx2, cpuinfo = runpy.run_path(str(INSTALLER / "launch.py"))["require_avx2"], tmp_path / "cpuinfo"
    for fit in ("flags\t: sse2 avx avx2\n", "Features\t: fp asimd\n"):
        cpuinfo.write_text(fit)
        require_avx2(cpuinfo)
    cpuinfo.write_text("processor\t: 0\nflags\t: sse2 avx\n")
    with pytest.raises(SystemExit, match="needs a processor with AVX2"):
        require_avx2(cpuinfo)
