import os
import plistlib

import pytest

from asmeant.desktop.autostart import command, desktop_entry, launch_agent


def test_a_desktop_entry_escapes_its_command():
    entry = desktop_entry(["/opt/my $apps/100%/python", "-m"]).decode()
    assert r'Exec="/opt/my \\$apps/100%%/python" "-m"' in entry.splitlines()


def test_a_launch_agent_runs_at_load():
    agent = plistlib.loads(launch_agent(["/Apps/A & B/asmeant"]))
    assert agent["RunAtLoad"] and agent["ProgramArguments"] == ["/Apps/A & B/asmeant"]


@pytest.mark.skipif(os.name != "posix", reason="a registry value cannot set a variable")
def test_the_same_data_is_used_at_login(home):
    assert command()[:2] == ["env", f"ASMEANT_HOME={home}"]
