"""Where a bundle starts."""

import multiprocessing
import os
import sys
from pathlib import Path


def restore_library_path() -> None:
    """The loader has read the bundle's path by now, and a browser or file manager that we open must not."""
    original = os.environ.pop("LD_LIBRARY_PATH_ORIG", None)
    if original is not None:
        os.environ["LD_LIBRARY_PATH"] = original
    else:
        os.environ.pop("LD_LIBRARY_PATH", None)
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"  # or the models' process would take the path to be set still


def supply_streams() -> None:
    """A windowed program on Windows has none, and progress bars fail on that."""
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115


def require_avx2(cpuinfo: Path) -> None:
    """Without it, the bundled llama.cpp dies of an illegal instruction. Only x86 has a line of flags."""
    with cpuinfo.open() as lines:
        flags = next((line for line in lines if line.startswith("flags")), None)
    if flags and "avx2" not in flags.split():
        sys.exit("asmeant: This build needs a processor with AVX2: install from source with installer/setup.sh")


if __name__ == "__main__":
    if (cpuinfo := Path("/proc/cpuinfo")).exists():
        require_avx2(cpuinfo)
    restore_library_path()
    supply_streams()
    multiprocessing.freeze_support()

    from asmeant.cli import main

    main()
