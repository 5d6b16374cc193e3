from contextlib import closing
from functools import partial

from asmeant.engine.meetings import recorder
from asmeant.store.tapes import Tape
from support.meetings import FakeDevice, notices, until


def test_a_device_that_stops_again_later_is_reported_again(tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "_MENDED_S", 0)
    device, events = FakeDevice(), []
    tracks = {"me": (Tape(tmp_path / "me"), partial(device, ""))}
    with closing(recorder.Recorder(tracks, events.append, print)):
        for openings in (1, 2, 3):
            until(lambda openings=openings: device.openings == openings)
            device.stalled = openings < 3
    assert len(notices(events)) == 2
