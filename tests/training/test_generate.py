import shutil
from collections import Counter
from itertools import count
from pathlib import Path

import pytest

from asmeant.errors import InputError, ModelError, ServerError
from asmeant.refiner.chat import ServerChat
from asmeant.training import scenes
from asmeant.training.generate import generate, labelled
from asmeant.training.journal import Journal
from support.mock_server import chat_server


class Author:
    """Writes as a chat model would, and cannot answer once it has been asked `limit` times."""

    def __init__(self, limit=1000, verdict="**Yes**."):
        self.asked, self.limit, self.verdict, self.numbers = [], limit, verdict, count()

    def __call__(self, system, user):
        if len(self.asked) >= self.limit:
            return None
        self.asked.append((system, user))
        if system == scenes.SEED_PROMPT:
            return "Here they are:\n" + "\n".join(f"{n}. seed{next(self.numbers)}" for n in range(1, 11))
        if system == scenes.ORAL_PROMPT:
            slip = "" if "well formed" in user else "Monday, no, "
            return f'"Book room {next(self.numbers)} for {slip}Friday."'
        return user.replace("Monday, no, ", "") if system == scenes.CLEAN_PROMPT else self.verdict

    def requests(self, prompt):
        return [user for system, user in self.asked if system == prompt]


def run(author, total, folder):
    with chat_server(author) as server:
        return generate(ServerChat(server.address, "any"), total, Journal(folder / "chat.jsonl"))


def test_the_orders_follow_the_papers_shares():
    orders = scenes.orders(10_000)
    shares = Counter(order.scene for order in orders)
    assert len(shares) == 10 and all(abs(shares[name] / 100 - s.percent) < 1 for name, s in scenes.SCENES.items())
    assert len({(order.structure, order.degree) for order in orders}) == 4 * 3
    assert sum(order.pass_through for order in orders) == pytest.approx(800, abs=60)
    assert scenes.orders(10) == orders[:10]


def test_the_stages_give_labelled_dictations(tmp_path):
    dictations = run(author := Author(), 100, tmp_path)
    fluent = sum(order.pass_through for order in scenes.orders(100))
    assert [item.role.name[0] for item in dictations[0].spoken] == list("KKKKDDK")
    assert sum(item.oral == item.clean for item in dictations) == fluent > 0
    assert len(author.requests(scenes.CLEAN_PROMPT)) == 100 - fluent
    assert all(request.count("seed") == 5 and "Here" not in request for request in author.requests(scenes.ORAL_PROMPT))


def test_a_later_round_of_seeds_excludes_the_earlier(tmp_path, monkeypatch):
    monkeypatch.setattr(
        scenes, "orders", lambda total: [scenes.Order("tech", "English", "single", "low", False)] * total
    )
    run(author := Author(), 26, tmp_path)
    first, second = author.requests(scenes.SEED_PROMPT)
    assert "seed0" not in first and "seed0; seed1" in second


def test_unchanged_text_is_cut_back_to_its_share(tmp_path, monkeypatch):
    plan = [scenes.Order("tech", "English", "single", "low", pass_through=n >= 11) for n in range(16)]
    monkeypatch.setattr(scenes, "orders", lambda total: plan)
    assert [item.oral == item.clean for item in run(Author(), 16, tmp_path)] == [False] * 11 + [True]


def test_pairs_that_the_model_rejects_are_not_used(tmp_path):
    with pytest.raises(ModelError, match="no usable dictation"):
        run(Author(verdict="No, but yes to the first."), 3, tmp_path)


def test_a_run_that_the_server_broke_off_goes_on_and_asks_nothing_twice(tmp_path):
    with pytest.raises(ServerError):
        run(author := Author(limit=7), 5, tmp_path)
    author.limit = 1000
    dictations = run(author, 5, tmp_path)
    assert len(author.asked) == len(set(author.asked))
    assert dictations == run(Author(limit=0), 5, tmp_path)


@pytest.mark.parametrize(
    ("oral", "clean", "roles"),
    [
        ("Um, send, uh, the, the file, you know, today.", "Send the file today.", "DKDDKKDDK"),
        ("Um, ask Jon, with an H, to call.", "Ask John to call.", "DKTCCCKK"),
        ("Did Anna call today, no, Ben?", "Did Ben call today?", "KTKKEV"),
        ("Ask Jon, if you can, to call.", "Ask John to call.", ""),
        ("Send it.", "", ""),
    ],
)
def test_a_generated_pair_is_labelled_or_left_out(oral, clean, roles):
    dictation = labelled(oral, clean)
    assert "".join(item.role.name[0] for item in (dictation.spoken if dictation else [])) == roles


def test_a_journal_of_format_1_survives_half_a_line(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[1] / "fixtures/training-journal-1.jsonl", tmp_path))
    path.write_bytes(path.read_bytes() + '\n["oral 1", "好'.encode()[:-1])
    assert Journal(path).recall("oral 1", lambda: "again") == "again"
    assert [Journal(path).recall(key, pytest.fail) for key in ("oral 0", "oral 1")] == ["嗯，明天见。", "again"]


def test_a_newer_journal_is_refused_untouched(tmp_path):
    (path := tmp_path / "chat.jsonl").write_text('{"format": 2}')
    with pytest.raises(InputError, match="upgrade"):
        Journal(path)
    assert path.read_text() == '{"format": 2}'
