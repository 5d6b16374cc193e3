import threading
import time
from itertools import chain, repeat

import pytest
from keyring.backends import fail

from asmeant import settings
from asmeant.errors import ServerError
from asmeant.servers import KEY_VARIABLE, post, server_key, set_server_key
from support.mock_server import MemoryKeyring, mock_server, reply, using_keyring


@pytest.fixture(autouse=True)
def no_key_in_the_environment(monkeypatch):
    monkeypatch.delenv(KEY_VARIABLE, raising=False)


def ask(address, timeout_s=20):
    return post(address, "chat/completions", timeout_s=timeout_s, json={"text": "private words"})


def fine(request):
    return reply({"text": "fine"})


def test_json_and_files_are_posted():
    with mock_server(fine) as server:
        assert ask(server.address + "/") == {"text": "fine"}
        post(server.address, "/audio", timeout_s=20, data={"model": "m"}, files={"file": ("a.wav", b"RIFF")})
    first, second = server.requests
    assert (first.path, first.json) == ("/v1/chat/completions", {"text": "private words"})
    assert "Authorization" not in first.headers
    assert second.path == "/v1/audio" and b"RIFF" in second.body and b'name="model"' in second.body


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (reply({"error": "sk-secret is wrong"}, 401), "wants a valid key"),
        (reply(status=404), "end in /v1"),
        (reply(status=429), "limiting"),
        (reply(b"private words\nTraceback", 500), "HTTP 500"),
        (reply({"error": {"message": "sk-secret"}}), "reported an error"),
        (reply(), "empty"),
        (reply(b"<html>\xff"), "not a JSON object"),
        (reply([1]), "not a JSON object"),
        (reply(b"[" * 100_000), "not a JSON object"),
        (reply(b"{}", headers="Content-Encoding: gzip\r\n"), "broke off"),
        (reply({"text": "cut short"})[:-4], "broke off"),
        (b"", "broke off"),
        (b"sk-secret\r\n\r\n", "broke off"),
        (chain([b"HTTP/1.0 200 OK\r\n\r\n"], repeat(b" " * 65536)), "more than 8 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_failure_is_one_line_that_names_the_cause_and_nothing_private(answer, cause):
    with mock_server(lambda request: answer) as server, pytest.raises(ServerError, match=cause) as failure:
        set_server_key(server.address, "sk-secret")
        ask(server.address)
    assert not any(part in str(failure.value) for part in ("\n", "secret", "private"))


@pytest.mark.parametrize(
    ("start", "drip"),
    [(b"", b""), (b"HTTP/1.0 200 OK\r\nSlow: ", b"a"), (b"HTTP/1.0 200 OK\r\n\r\n", b" ")],
    ids=["silence", "headers", "body"],
)
def test_a_server_that_hangs_or_trickles_runs_out_of_time(start, drip):
    def trickle(request):
        yield start
        for _ in range(200):
            time.sleep(0.05)
            yield drip

    with mock_server(trickle) as server, pytest.raises(ServerError, match=r"within 0\.3 s"):
        ask(server.address, timeout_s=0.3)


def test_a_server_that_has_stopped_cannot_be_reached():
    with mock_server(fine) as server:
        pass
    with using_keyring(fail.Keyring()), pytest.raises(ServerError, match="cannot be reached") as failure:
        ask(server.address.replace("//", "//anna:secret@"))
    assert "secret" not in str(failure.value)


@pytest.mark.parametrize(
    "address", ["", "localhost:8080", "http://", "http://localhost:port", "http://localhost:99999"]
)
def test_a_bad_address_is_refused(address):
    with pytest.raises(ServerError, match="looks like"):
        ask(address)


def test_a_key_goes_only_to_its_own_server(monkeypatch):
    with mock_server(fine) as other:
        moved = reply(status=307, headers=f"Location: {other.address}\r\n")
        with mock_server(lambda request: moved) as own:
            set_server_key(own.address, " sk-secret\n")
            ask(other.address)
            monkeypatch.setenv("http_proxy", other.address.removesuffix("/v1"))
            monkeypatch.setenv("no_proxy", "")
            with pytest.raises(ServerError, match="redirects"):
                ask(own.address)
    assert [request.headers["Authorization"] for request in own.requests] == ["Bearer sk-secret"]
    assert [request.headers.get("Authorization") for request in other.requests] == [None]


def test_a_stored_key_goes_before_the_environment_until_it_is_removed(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "from-environment")
    with mock_server(fine) as server:
        set_server_key(server.address, "stored")
        assert server_key(server.address.removesuffix("/v1")) == "stored"
        set_server_key(server.address, "")
        assert server_key(server.address) == "from-environment"


def test_with_no_keyring_the_environment_can_hold_a_key_for_each_server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "https://a.example/v1=one== http://b.example:8080=two")
    with using_keyring(fail.Keyring()):
        addresses = ["https://a.example", "http://b.example:8080/v1", "http://a.example"]
        assert [server_key(address) for address in addresses] == ["one==", "two", ""]
        with pytest.raises(ServerError, match=KEY_VARIABLE):
            set_server_key("https://a.example", "three")


def test_a_key_that_was_pasted_badly_is_not_sent_or_shown(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "sk-\nsecret”")
    with mock_server(fine) as server, pytest.raises(ServerError, match="enter it again"):
        ask(server.address)
    assert not server.requests


def test_a_key_with_no_address_is_sent_only_while_there_is_one_server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "sk-secret")
    with mock_server(fine) as chat, mock_server(lambda request: reply(status=401)) as speech:
        settings.save(settings.Settings(chat_server=chat.address))
        ask(chat.address)
        settings.save(settings.Settings(chat_server=chat.address, transcription_server=speech.address))
        ask(chat.address)
        with pytest.raises(ServerError, match="ADDRESS=KEY"):
            ask(speech.address)
    sent = [request.headers.get("Authorization") for request in chat.requests + speech.requests]
    assert sent == ["Bearer sk-secret", None, None]


def test_a_key_that_is_set_during_a_lookup_is_used_afterwards():
    setting = threading.Thread(target=set_server_key, args=["https://a.example", "new"])

    class Slow(MemoryKeyring):
        def get_password(self, service, username):
            found = super().get_password(service, username)
            if not setting.ident:
                setting.start()
                setting.join(0.2)
            return found

    with using_keyring(Slow()):
        assert server_key("https://a.example") == ""
        setting.join()
        assert server_key("https://a.example") == "new"
