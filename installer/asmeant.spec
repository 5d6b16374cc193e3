# PyInstaller's recipe for the folder that every package carries. build.sh runs it.

import os
import plistlib
import re
import runpy
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from asmeant.desktop.autostart import APP_ID

INSTALLER, WORK = Path(SPECPATH), Path(workpath)
UNUSED = re.compile(
    r"llama-common|opencc/clib/(include/|lib.*\.a$)"
    r"|/translations/(?!qtbase_zh_CN)[^/]*\.qm$"
    r"|/plugins/(egldeviceintegrations|generic|networkinformation|tls|imageformats(?!/(lib)?qsvg))/"
    r"|/plugins/platforms/libq(eglfs|linuxfb|minimalegl|vkkhrdisplay|vnc)"
    r"|Qt6EglFS|Qt6EglFs|virtualkeyboard"
)


def used(entries):
    return [entry for entry in entries if not UNUSED.search(Path(entry[0]).as_posix())]


def icon(suffix, side):
    reader = QImageReader(str(INSTALLER.parent / "resources" / "icons" / "asmeant.svg"))
    reader.setScaledSize(QSize(side, side))
    path = str(WORK / f"asmeant.{suffix}")
    if not reader.read().save(path):
        sys.exit(f"Cannot write {path}")
    return path


found = Analysis(
    [str(INSTALLER / "launch.py")],
    binaries=collect_dynamic_libs("llama_cpp") + collect_dynamic_libs("ctranslate2"),
    datas=[
        *copy_metadata("asmeant"),
        *collect_data_files("asmeant", excludes=["resources/oral"]),
        *collect_data_files("faster_whisper"),
        *collect_data_files("opencc", includes=["clib/share"]),
        *collect_data_files("soundcard"),
        *collect_data_files("wordfreq", includes=["data/large_en.*", "data/*_zh.*"]),
    ],
    hiddenimports=["_cffi_backend"],
    # As files: Xlib is LGPL, so the user may replace it, and docx finds its templates by way of its own folders.
    module_collection_mode={"Xlib": "py", "docx": "py"},
    excludes=[
        *("asmeant.training", "peft", "piper", "torch", "transformers", "tkinter"),
        *("PySide6.QtNetwork", "_bz2", "_curses", "readline"),  # unused, and they need more of the system's libraries
    ],
)
if sys.platform == "linux":
    # The system's own copies find its drivers and sound plugins, and get its security updates.
    found.exclude_system_libraries(list_of_exceptions=["libpython*"])
found.binaries, found.datas = used(found.binaries), used(found.datas)
kept = {entry[0] for entry in found.binaries}
found.datas = [entry for entry in found.datas if entry[2] != "SYMLINK" or entry[1] in kept]

licences = WORK / "LICENCES.txt"
sources = [source for _, source, _ in [*found.scripts, *found.pure, *found.binaries, *found.datas] if source]
licences.write_text(runpy.run_path(str(INSTALLER / "licences.py"))["licences"](sources), encoding="utf-8")
found.datas.append((licences.name, str(licences), "DATA"))

modules = PYZ(found.pure)


def program(name, **options):
    return EXE(modules, found.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":
    picture = icon("ico", 256)
    programs = [program("asmeant", icon=picture), program("asmeantw", icon=picture, console=False)]
elif sys.platform == "darwin":
    programs = [
        program(
            "asmeant",
            console=False,
            codesign_identity=os.environ.get("CODESIGN_IDENTITY") or None,
            entitlements_file=str(INSTALLER / "macos" / "entitlements.plist"),
        )
    ]
else:
    programs = [program("asmeant")]

folder = COLLECT(*programs, found.binaries, found.datas, name="asmeant", upx=False)

if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Asmeant.app",
        icon=icon("icns", 1024),
        bundle_identifier=APP_ID,
        version=metadata.version("asmeant"),
        info_plist=plistlib.loads((INSTALLER / "macos" / "Info.plist").read_bytes()),
    )
