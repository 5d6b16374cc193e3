"""Chinese explanations, which name a character by a word that has it or by its parts."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from asmeant.text.frequency import commonness
from asmeant.text.sounds import blurred, readings, syllable
from asmeant.text.words import HAN, has_han

_DENIED = re.compile(r"(?:不是|不要|没有|别写成?).*?(?=而?是|$)")
_PADDING = re.compile(r"^(?:[呃嗯哦啊]|就是|那个|不对)+|(?<=...)(?:[了吧啊呀哈哦]|那个字?|(?<!的)[的字])$")
_BY_WORD = re.compile(rf"[{HAN}]*?([{HAN}])[{HAN}]{{0,3}}?的\1")
_NAMED = re.compile(rf"(.+)(?:的|那个)([{HAN}])|(?:.*是)?([{HAN}]{{2,3}})([{HAN}])")
_ASSEMBLED = re.compile("加|去掉|一个|[上下里外左右][面边]|换成|改成")
_PARTS = re.compile("字[旁头底]|点水|[人手刀耳丝]旁|偏旁|部首")
_COMMON_WORD = 4.3


class _Choice(NamedTuple):
    character: str
    clause: str


def choose_characters(heard: str, clue: str) -> str | None:
    written = list(heard)
    free = [index for index, character in enumerate(heard) if has_han(character)]
    choices = list(_choices(clue))
    for choice in choices:
        places = _places(heard, free, choice, len(choices)) if choice else []
        if not choice or not places:
            return None
        for index in places:
            written[index] = choice.character
            free.remove(index)
    return "".join(written) if choices else None


def _choices(clue: str) -> Iterator[_Choice | None]:
    """None stands for a character that is described but never named."""
    named = False
    for said in re.split(r"[^\w]+", re.sub(rf"(?<=[{HAN}]) +|[“”‘’「」\"]", "", clue)):
        clause = _PADDING.sub("", _DENIED.sub("", said))
        by_word = list(_BY_WORD.finditer(clause))
        match = _NAMED.fullmatch(clause)
        if len(by_word) > 1 and by_word[-1].end() == len(clause) and not re.search("[换改]成|加", clause):
            yield from (_Choice(part[1], part[0]) for part in by_word)
        elif match and (character := _named(match, named)):
            yield _Choice(character, clause)
        elif _ASSEMBLED.search(clause) and not (named and _PARTS.search(clause)):
            yield None
        else:
            continue
        named = True


def _named(match: re.Match[str], follows_another: bool) -> str | None:
    if match[4]:  # its parts and then itself, as in 弓长张
        remark = follows_another and commonness(match[0][-2:]) > 0
        return None if remark or _PARTS.search(match[0][-3:]) or _ASSEMBLED.search(match[0]) else match[4]
    example, character = re.split("是|[换改写]成", match[1].rstrip("是"))[-1], match[2]
    if _ASSEMBLED.search(example) and re.search("加|一个", example):
        return None if character in example else character
    if character in example or _PARTS.search(example):
        return character
    # In 尊敬的静 the recogniser knew the word, and could only guess at the lone character.
    alike = {other for other in example if syllable(other) == syllable(character)}
    return alike.pop() if len(alike) == 1 and commonness(example) else character


def _places(heard: str, free: list[int], choice: _Choice, choice_count: int) -> list[int]:
    """Where the character goes. Several places only for a doubled name such as 圆圆."""
    places = _homophones(heard, free, choice.character)
    narrowings = [
        [index for index in places if re.search(f"{heard[index]}字?(?:是|[换改写]成)", choice.clause)],
        places[:1] if re.search("姓|第一个|前[面一]", choice.clause) else [],
        places[-1:] if re.search("第二个|后[面一]", choice.clause) else [],
        [index for index in places if not _in_common_word(heard, index)],
        places[:1] if choice_count > 1 else [],
    ]
    for narrower in narrowings:
        places = [index for index in places if index in narrower] or places
    return places if len({heard[index] for index in places}) == 1 else []


def _homophones(heard: str, free: list[int], character: str) -> list[int]:
    def sounds(of: str) -> set[str]:
        return {reading[:-1] for reading in readings(of)}

    wanted = sounds(character)
    return (
        [index for index in free if syllable(heard[index]) == syllable(character)]
        or [index for index in free if sounds(heard[index]) & wanted]
        or [index for index in free if blurred(syllable(heard[index])) in map(blurred, wanted)]
    )


def _in_common_word(heard: str, index: int) -> bool:
    pairs = (heard[max(index - 1, 0) : index + 1], heard[index : index + 2])
    return any(len(pair) == 2 and commonness(pair) >= _COMMON_WORD for pair in pairs)
