import importlib.util
import random
from pathlib import Path

import pytest

from asmeant.bench.accuracy import by_checks
from asmeant.bench.cases import SETS, Case, load_cases
from asmeant.bench.figures import Result, figures, grouped
from asmeant.bench.systems import Output, as_spoken

REFERENCE = Path(__file__).parents[3] / "shared" / "bench" / "score.py"
LUNCH = Case(
    id="lunch",
    lang="en",
    oral="Um, lunch is at noon. | No, twelve thirty.",
    clean="Lunch is at 12:30.",
    checks=[
        {"dim": "content", "any": ["lunch is"]},
        {"dim": "format", "any": ["12:30"], "spoken": ["twelve thirty"]},
        {"dim": "filter", "absent": ["um"]},
        {"dim": "rephrase", "any": ["at 12:30"], "spoken": ["at twelve thirty"], "absent": ["noon", "no"]},
    ],
)


def result(case, text, **output):
    return Result(case, Output(text, case.lines, **output), by_checks(case, text))


@pytest.mark.parametrize(
    ("text", "points"),
    [
        ("lunch is at 12:30", [1, 1, 2, 2]),
        ("Lunch is at twelve thirty.", [1, 0, 2, 2]),
        ("Um, lunch is at noon. No, twelve thirty.", [1, 0, 0, 0]),
        ("Lunch is at.", [1, -1, 2, -1]),
        ("", [0, -1, 0, -1]),
    ],
)
def test_points(text, points):
    assert [mark.got for mark in by_checks(LUNCH, text)] == points


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lunch is at 12:30.", {"overall": 100, "punctuation": 100, "capitals": 100, "invented": 0, "wer": 0}),
        ("Lunch is, at 12:30.", {"overall": 100, "punctuation": 0, "capitals": 100}),
        ("lunch is at 12:30.", {"overall": 100, "punctuation": 100, "capitals": 0}),
        ("Lunch is at 12:30 sharp.", {"overall": 100, "right_words": 0, "invented": 20, "wer": 25}),
        ("Lunch is at 12.", {"invented": 25}),
        ("", {"overall": 0, "wer": 100}),
    ],
)
def test_figures_see_what_the_rubric_does_not(text, expected):
    assert expected.items() <= figures([result(LUNCH, text)]).items()


def test_a_number_that_was_said_is_not_invented():
    case = Case(id="1", lang="en", oral="Take forty, no, fifty.", clean="Take 50.")
    assert result(case, "Take 40, no, 50, please.").invented == ["please"]


def test_latency_is_over_all_updates():
    results = [result(LUNCH, "", updates_s=times_s, total_s=sum(times_s)) for times_s in ([0.01, 0.02], [0.12])]
    assert {"update_median_ms": 20, "update_p90_ms": 100, "case_mean_ms": 75}.items() <= figures(results).items()


@pytest.mark.parametrize("then", [0, 8])
@pytest.mark.parametrize("name", SETS)
def test_clean_text_wins_every_point_and_oral_text_only_content(name, then):
    for case in (case.then(then) for case in load_cases(name)):
        assert all(mark.got == mark.best for mark in by_checks(case, case.clean)), case.id
        assert all(mark.got == (mark.dim == "content") for mark in by_checks(case, as_spoken(case).text)), case.id


def test_added_sentences_follow_pauses():
    longer = LUNCH.then(2)
    added = longer.lines.split("\n")[2:]
    assert len(added) == 2
    assert longer.clean == " ".join([LUNCH.clean, *added])


@pytest.mark.skipif(not REFERENCE.exists(), reason="The reference scorer is not beside the checkout")
@pytest.mark.parametrize("name", SETS)
def test_scores_agree_with_the_reference_scorer(name):
    spec = importlib.util.spec_from_file_location("reference", REFERENCE)
    spec.loader.exec_module(reference := importlib.util.module_from_spec(spec))
    cases, chance = load_cases(name), random.Random(0)
    texts = {
        case.id: chance.choice([case.clean, case.clean.upper(), case.clean[:-9], case.oral, case.oral[9:], ""])
        for case in cases
    }

    groups = grouped([result(case, texts[case.id]) for case in cases])

    whole = groups["all"]
    ours = {group: row["overall"] for group, row in groups.items()} | whole
    ours |= {"same words": whole["right_words"], "passthrough intact": whole["intact"]}
    theirs = reference.score([case.model_dump() for case in cases], texts)
    assert {group: ours[group] for group in theirs} == pytest.approx(theirs, abs=0.056)
