"""Downloads from a hub of our own, on loopback."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from asmeant import download
from asmeant.errors import ModelError
from asmeant.recognizer import models

WEIGHTS = bytes(range(256)) * 8192
LISTING = {
    "id": "our/model",
    "sha": "0" * 40,
    "siblings": [{"rfilename": "model.bin"}, {"rfilename": "tokenizer.json"}],
}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(200)
        self.send_header("Content-Length", str(len(WEIGHTS)))
        self.send_header("ETag", hashlib.sha256(WEIGHTS).hexdigest())
        self.end_headers()

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        weights = self.path.endswith("model.bin")
        body = self.server.weights[start:] if weights else json.dumps(LISTING).encode()
        self.server.starts += [start] * weights
        self.send_response(self.server.refusal or (206 if start else 200))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[: self.server.cut_at] if weights else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.weights, server.starts, server.cut_at, server.refusal = WEIGHTS, [], None, None
        address, api, url = f"http://127.0.0.1:{server.server_port}", download.HfApi, download.hf_hub_url
        monkeypatch.setattr(download, "HfApi", lambda: api(address, token=False))
        monkeypatch.setattr(download, "hf_hub_url", lambda *name, revision: url(*name, endpoint=address))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch(progress=lambda *_: None):
    return (models.fetch("our/model", progress) / "model.bin").read_bytes()


def test_a_cut_download_is_not_installed_and_resumes(hub):
    hub.cut_at = 1_200_000
    with pytest.raises(ModelError, match="cannot be downloaded"):
        fetch()
    assert models.installed() == []
    hub.cut_at, reports = None, []
    assert fetch(lambda *report: reports.append(report)) == WEIGHTS
    assert hub.starts[1] > 1_000_000
    assert reports[-1] == ("our/model", len(WEIGHTS), len(WEIGHTS))


_DIE_IN_A_DOWNLOAD = """
import os, signal
from asmeant.recognizer import models

models.fetch("our/model", lambda name, done, total: done > 2**20 and os.kill(os.getpid(), signal.SIGKILL))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
def test_after_kill_9_a_download_is_not_installed_and_resumes(hub):
    env = os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HUB_DISABLE_IMPLICIT_TOKEN": "1"}
    assert subprocess.run([sys.executable, "-c", _DIE_IN_A_DOWNLOAD], env=env).returncode == -9
    assert models.installed() == []
    assert fetch() == WEIGHTS
    assert hub.starts[1] >= 2**20


def test_a_damaged_download_is_thrown_away(hub):
    hub.weights = WEIGHTS[::-1]
    with pytest.raises(ModelError, match="damaged"):
        fetch()
    hub.weights = WEIGHTS
    assert fetch() == WEIGHTS


def test_a_refusal_is_named(hub):
    hub.refusal = 403
    with pytest.raises(ModelError, match="403"):
        fetch()


def test_a_model_that_has_lost_a_file_is_fetched_again(hub):
    fetch()
    (models.installed()[0].folder / "tokenizer.json").unlink()
    assert fetch() == WEIGHTS
    assert len(hub.starts) == 2
