"""Term repair, with a stand-in for Whisper's scores that knows what was said."""

import json
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asmeant.engine.parts import Parts
from asmeant.engine.terms import TimedText, agent, ear, repair_passages, repair_terms
from asmeant.engine.terms.glossary import Glossary
from asmeant.engine.terms.record import words_of
from asmeant.engine.terms.scenes import scenes, sound
from asmeant.sound import RATE, silence
from asmeant.text.sounds import likeness
from asmeant.text.window import Passage
from asmeant.text.words import Replacement, substitute
from support.speech import ScriptedRecognizer, style_for


class Listener:
    """A word costs more, the less it sounds like what was said there."""

    def __init__(self, said, heard_again):
        self.said, self.heard_again = [word.text for word in words_of(said)], heard_again

    def log_probs(self, text):
        result = np.zeros(len(text))
        for place, word in enumerate(words_of(text)):
            there = self.said[max(0, place - 1) : place + 2]
            result[word.start] = -30 * (1 - max((likeness(word.text, said) for said in there), default=0))
        return result

    def transcript(self, terms):
        return self.heard_again


def timed(lines):
    return [line if isinstance(line, TimedText) else TimedText(2 * n, 2 * n + 1, line) for n, line in enumerate(lines)]


def changes_to(lines, said=None, *, heard_again=None, recognizer=None, known=(), languages=("en", "zh"), **options):
    texts = timed(lines)
    written = " ".join(text.text for text in texts)
    listener = Listener(said or written, heard_again or written)
    with pytest.MonkeyPatch.context() as patch:
        if recognizer is None:
            patch.setattr(ear, "scoring", lambda _: lambda audio, language: listener)
        return repair_terms(texts, lambda _: silence(1), recognizer, languages=languages, known=known, **options)


def repaired(lines, *args, **options):
    changes = changes_to(lines, *args, **options)
    return [
        substitute(text.text, [Replacement(c.start, c.end, c.new) for c in changes if c.line == n])
        for n, text in enumerate(timed(lines))
    ]


def test_the_odd_spelling_gives_way_to_the_usual_one():
    lines = ["Ask Torvane about it.", "We told Torvane twice.", ' "Torvayne\'s team agreed."']
    (change,) = changes_to(lines)
    assert (change.line, change.start, change.end, change.old, change.new) == (2, 2, 10, "Torvayne", "Torvane")
    assert change.evidence == "Written so 2 times elsewhere"


def test_a_name_that_the_audio_tells_apart_stays():
    assert not changes_to(["Ask Torvane about it.", "We told Torvane twice.", "Then Torvik came."])


def test_two_spellings_end_as_one_and_are_not_traded():
    assert len(set(repaired(["We met Quenvik.", "We met Quenvick."]))) == 1


@pytest.mark.parametrize(
    ("source", "evidence"),
    [({"known": ["Kaitlynn"]}, "In the dictionary"), ({"context": "Review\nKaitlynn leads"}, "In the title or notes")],
)
def test_the_users_own_spelling_wins(source, evidence):
    (change,) = changes_to(["I think Kaitlin has the keys."], **source)
    assert (change.new, change.evidence) == ("Kaitlynn", evidence)


def test_a_dictionary_term_keeps_its_own_case():
    assert repaired(["Then run Kubektl again."], known=["kubectl"]) == ["Then run kubectl again."]


@pytest.mark.parametrize("mark", ["'", "’"])
def test_a_name_with_an_apostrophe_is_a_term_and_a_contraction_is_not(mark):
    assert Glossary([], [], f"then I{mark}ll ask O{mark}Brien").hints == [f"O{mark}Brien"]


def test_a_word_does_not_become_its_opposite():
    server = ScriptedRecognizer(["The disk is encrypted."])
    assert not changes_to(["The disk is unencrypted."], recognizer=server, known=["encrypted"])


def test_a_second_hearing_joins_the_pieces_of_a_term():
    said = "He was a thoroughbred."
    assert repaired(["He was a thurra bred."], said, heard_again=said) == [said]


def test_a_made_up_word_becomes_the_real_one():
    said = "She played the harpsichord."
    assert repaired(["She played the harpsicord."], said) == [said]


def test_everyday_words_are_not_terms():
    said = "We went there on Monday."
    assert not changes_to(["We want there on Sunday."], said, heard_again=said)


def test_numbers_and_addresses_are_left():
    said = "Mail torvane about thirty."
    assert not changes_to(["Mail torvayne@example.com about 30."], said, heard_again=said, known=["Torvane"])


def test_dictionary_terms_and_words_that_the_speaker_spelled_are_left():
    usual = ["Ask Torvane about it.", "We told Torvane twice."]
    assert not changes_to([*usual, "So did Torvayne."], known=["Torvayne", "Torvane"])
    assert not changes_to([*usual, TimedText(4, 5, "So did Torvayne.", raw="So did Torvane, with a Y.")])


def test_a_spoken_correction_is_not_undone():
    said = "Ask Torvane about it. We told Torvane twice. Call Torvane, no, sorry, Torvayne today."
    assert not changes_to(["Ask Torvane about it.", "We told Torvane twice.", "Call Torvayne today."], heard_again=said)


def test_text_is_left_where_the_audio_says_something_else():
    lines = ["Ask Torvane about it.", "We told Torvane twice.", "So did Torvayne."]
    assert not changes_to(lines, heard_again="you")


def test_other_languages_are_left():
    assert not changes_to(
        ["Frau Torvayne besichtigt morgen unsere Werkstatt."], known=["Torvane"], languages=["en", "de"]
    )


@pytest.mark.parametrize(
    ("usual", "odd", "meant"),
    [
        ("请陈栩桐发言。", "我问过陈许桐了。", "我问过陈栩桐了。"),
        ("請陳栩桐發言。", "我問過晨栩桐了。", "我問過陳栩桐了。"),
    ],
)
def test_a_chinese_name_gets_its_usual_characters(usual, odd, meant):
    simplified = "请陈栩桐发言。请陈栩桐发言。我问过陈栩桐了。"
    assert repaired([usual, usual, odd], simplified, heard_again=simplified) == [usual, usual, meant]


def test_everyday_chinese_words_are_not_terms():
    assert not changes_to(["他们在议会选举中获胜。"], "他们在议会选组中获胜。", heard_again="他们在议会选组中获胜。")
    assert not changes_to(["他在那边。", "他在那边。", "她在那边。"])


def test_there_are_at_most_48_edits():
    lines = [TimedText(30 * n, 30 * n + 20, "So did Torvayne.") for n in range(60)]
    assert len(changes_to(lines, known=["Torvane"], heard_again="So did Torvane.")) == 48


def test_progress_rises_to_one_and_can_cancel():
    shares = []
    changes_to(["We met Torvane.", "We met Torvayne."], on_progress=shares.append)
    assert shares == sorted(shares) and (shares[0], shares[-1]) == (0, 1)
    with pytest.raises(ZeroDivisionError):
        changes_to(["We met Torvane."], on_progress=lambda share: 1 / share)


def test_nothing_to_repair():
    assert changes_to([]) == changes_to(["", " ", "…"], "hm") == []


@pytest.mark.parametrize(("heard_again", "count"), [("So did Torvane.", 1), ("So did Torvayne.", 0), ("", 0)])
def test_with_no_scores_only_a_second_hearing_can_confirm_a_term(heard_again, count):
    server = ScriptedRecognizer([heard_again])
    assert len(changes_to(["So did Torvayne."], recognizer=server, known=["Torvane"])) == count
    assert [hint.terms for _, hint in server.heard] == [("Torvane",)]


def test_passages_keep_their_times_and_raw_text():
    texts = ["We met Torvane.", " We told Torvane.", " So did Torvayne."]
    passages = [Passage(n, n, n + 1, text, text) for n, text in enumerate(texts)]
    parts = Parts(ScriptedRecognizer(["We met Torvane. We told Torvane. So did Torvane."]), style_for(refiner="off"))
    assert repair_passages(passages, silence(3), parts) == [
        *passages[:2],
        Passage(2, 2, 3, texts[2], " So did Torvane."),
    ]


@settings(max_examples=15)
@given(
    st.lists(
        st.lists(st.sampled_from(["Torvane", "Torvayne's", "tor", "vane,", "“晨栩桐", "陈栩桐。", "4.2", "\n", "-"]))
    )
)
def test_changes_are_in_order_and_quote_the_text(lines):
    texts = [" ".join(words[:12]) for words in lines[:6]]
    changes = changes_to(texts, "Torvane 陈栩桐")
    assert all(texts[c.line][c.start : c.end] == c.old != c.new for c in changes)
    assert all((a.line, a.end) <= (b.line, b.start) for a, b in pairwise(changes))


@pytest.mark.parametrize("margin_s", [0.25, 0.5])
def test_a_scene_has_each_sample_of_a_stretch_once(margin_s):
    audio = np.arange(4 * RATE, dtype=np.float32)
    lines = [TimedText(0.1, 1, "We met"), TimedText(1, 2, "on Monday."), TimedText(2.2, 3.9, "Yes.")]

    def audio_of(n):
        return audio[max(0, round((lines[n].start_s - margin_s) * RATE)) : round((lines[n].end_s + margin_s) * RATE)]

    (scene,) = scenes(lines, ["en"])
    assert np.array_equal(sound(scene, lines, audio_of), audio)


def test_scenes_end_at_pauses_and_keep_a_tracks_stretch_together():
    times = [(0, 6), (2, 3), (6, 12), (13, 22), (22, 31), (40, 90)]
    assert [scene.lines for scene in scenes([TimedText(*span, "Yes.") for span in times], ["en"])] == [
        (0, 2, 1),
        (3, 4),
    ]


class Model:
    """Suspects a span wherever it stands, and always answers with one replacement."""

    context_tokens = 2000

    def __init__(self, span, replacement):
        self.span, self.replacement, self.asked = span, replacement, []

    def complete(self, system, user, *, max_tokens):
        assert agent.estimated_tokens(system + user) + max_tokens <= self.context_tokens
        self.asked.append((system, data := json.loads(user)))
        if system == agent.SUMMARISE:
            return '{"topic": "Medical devices", "terms": ["stethoscope"]}'
        if system == agent.DISCOVER:
            found = [{"line": n, "span": self.span} for n, text in data["lines"].items() if self.span in text]
            return f"```json\n{json.dumps({'suspects': found})}\n```"
        return json.dumps({"decision": "edit", "replacement": self.replacement, "reason": "Named\nearlier"})


DOCTORS = ["The stethoscope is old.", "Doctors won't carry death scopes."]


def test_a_chat_model_sees_the_topic_the_second_hearing_and_its_memory():
    model = Model("death scopes", "stethoscopes")
    (change,) = changes_to(DOCTORS, heard_again="carry deathscapes", chat=model)
    assert (change.line, change.old, change.new, change.evidence) == (
        1,
        "death scopes",
        "stethoscopes",
        "Named earlier",
    )
    assert [task for task, _ in model.asked] == [agent.SUMMARISE, agent.DISCOVER, agent.DECIDE, agent.DISCOVER]
    deciding, last = model.asked[2][1], model.asked[3][1]
    assert (deciding["topic"], deciding["heard_again"]) == ("Medical devices", "carry deathscapes")
    assert last["lines"]["1"] == "Doctors won't carry stethoscopes."
    assert last["checked"] == ["line 1: death scopes -> stethoscopes (Named earlier)"]


@pytest.mark.parametrize("replacement", ["", "umbrellas", "death scopes\nrm", "stethoscopes " * 7, None, ["x"]])
def test_a_chat_model_can_only_make_a_small_edit_that_sounds_alike(replacement):
    assert not changes_to(DOCTORS, chat=Model("death scopes", replacement))


@pytest.mark.parametrize(
    ("span", "replacement"),
    [
        ("do not sign", "do sign"),
        ("do sign", "do not sign"),
        ("please send the report", "please burn the report"),
        ("we can't", "we can"),
        ("不能签字", "能签字"),
    ],
)
def test_a_chat_model_cannot_change_what_was_meant(span, replacement):
    assert not changes_to([f"{span}."], chat=Model(span, replacement))


def test_an_answer_that_was_cut_short_counts_as_far_as_it_goes():
    model = Model("", "")
    answers = {
        agent.SUMMARISE: '{"topic": null, "terms": ["stetho',
        agent.DISCOVER: '{"suspects": [{"line": 1, "span": "death scopes"}, {"line": 0, "span": "The',
        agent.DECIDE: '{"decision": "edit", "replacement": "stethoscopes", "reason": "It was nam',
    }
    model.complete = lambda task, *_, **__: answers[task]
    (change,) = changes_to(DOCTORS, chat=model)
    assert (change.new, change.evidence) == ("stethoscopes", "Chosen by the chat model")


@pytest.mark.parametrize("answer", ["Sure!", "{", '{"suspects": 3}', '{"suspects": [7, {"line": 9, "span": "old"}]}'])
def test_an_answer_that_cannot_be_used_changes_nothing(answer):
    model = Model("", "")
    model.complete = lambda *_, **__: answer
    assert not changes_to(DOCTORS, chat=model)


def test_a_transcript_longer_than_the_context_is_read_to_its_end():
    many = ["".join(letters) for letters in product("abcdefgh", repeat=3)]
    lines = [*["We talked about the weather for a while."] * 200, DOCTORS[1]]
    changes = changes_to(lines, chat=Model("death scopes", "stethoscopes"), known=many, context=" ".join(many))
    assert [change.line for change in changes] == [200]


@pytest.mark.parametrize(("line", "span", "a_round"), [("We met Anna.", "Anna", 8), ("请陈许桐发言。", "许桐", 4)])
def test_the_papers_limits_hold(line, span, a_round):
    model = Model(span, span)
    changes_to([line] * 600, chat=model)
    assert 31 * a_round < sum(task == agent.DECIDE for task, _ in model.asked) <= 32 * a_round
