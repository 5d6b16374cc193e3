import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from asmeant.child import Child, ask
from asmeant.errors import CrashError, ModelError
from asmeant.progress import Cancelled
from support.processes import alive
from support.x11 import running, wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /proc")


@pytest.fixture
def child():
    with closing(Child(2)) as child:
        yield child


def test_a_callback_runs_in_the_parent_and_its_error_keeps_its_type(child):
    def cancel():
        raise Cancelled("Stopped")

    assert child.call(ask, "who", callbacks={"who": os.getpid}) == os.getpid() != child.call(os.getpid)
    with pytest.raises(Cancelled, match="Stopped"):
        child.call(ask, "progress", callbacks={"progress": cancel})


def test_an_unexpected_error_quotes_no_text(child, capfd):
    with pytest.raises(ModelError, match="ValueError") as caught:
        child.call(int, "my secret")
    assert "secret" not in str(caught.value) + capfd.readouterr().err
    assert child.call(int, "1") == 1


def test_a_long_call_holds_up_no_other_and_a_crash_ends_both(child):
    with ThreadPoolExecutor() as pool:
        long = pool.submit(child.call, time.sleep, 500)
        assert child.call(int, "1") == 1
        with pytest.raises(CrashError, match="Aborted"):
            child.call(os.abort)
        assert isinstance(long.exception(), CrashError)


def test_a_child_that_does_not_even_read_is_killed(child):
    os.kill(pid := child.call(os.getpid), signal.SIGSTOP)
    with pytest.raises(CrashError, match="did not answer"):
        child.call(len, np.zeros(10**6), patience_s=0.2)
    assert not alive(pid)


def test_a_child_ends_once_it_is_dropped():
    pid = Child().call(os.getpid)
    assert wait_for(lambda: not alive(pid))


def test_ctrl_c_is_the_parents_affair_and_the_child_dies_with_it():
    script = """if True:
        import os, signal, time
        from asmeant.child import Child
        signal.signal(signal.SIGINT, lambda *_: None)
        child = Child()
        for _ in range(30):
            os.killpg(0, signal.SIGINT)
            time.sleep(0.01)
        print(child.call(os.getpid), flush=True)
        child.call(time.sleep, 500)
    """
    with running([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        assert alive(pid := int(parent.stdout.readline()))
        parent.kill()
        assert wait_for(lambda: not alive(pid))
