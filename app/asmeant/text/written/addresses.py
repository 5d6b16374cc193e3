"""Emails, links, paths, file names and identifiers, from names with spoken marks between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from asmeant.text.frequency import commonness, is_inflected
from asmeant.text.grammar import AUXILIARIES, DETERMINERS, FUNCTION_WORDS, PRONOUNS, words
from asmeant.text.words import HAN, Replacement
from asmeant.text.written import vocabulary as v
from asmeant.text.written.spoken import Number

_MARKS = {
    "dot": ".", "点": ".", "underscore": "_", "下划线": "_", "dash": "-", "hyphen": "-", "横杠": "-", "杠": "-",
    "slash": "/", "forward slash": "/", "斜杠": "/", "colon": ":", "冒号": ":", "colon slash slash": "://",
    "at": "@", "艾特": "@", "冒号斜杠斜杠": "://", "冒号双斜杠": "://",
}  # fmt: skip
_MARK = "|".join(sorted(_MARKS, key=len, reverse=True))
_SPELLED = r"三个?w(?= ?点)|g mail\b|a i\b|(?:[b-z]|a(?= [a-z] [a-z]\b))(?: [a-z]){1,11}\b(?<! [ai])"
_NAME = rf"(?:{_SPELLED}|[a-z0-9]++(?>(?:[._@/-][a-z0-9]++)*)(?: [0-9]++(?= at ))?)(?!['’])"
_LINK = re.compile(rf"(?: ?(?=[^\0-~])| |(?<!\S))({_MARK})(?: |(?<=[^\0-~]))({_NAME})", re.IGNORECASE | re.ASCII)
# A path, a dotfile or a flag at the start of a phrase has an empty first name.
_START = re.compile(rf"(?<![\w'’.@/-])(?:(?=(?:slash|dot|dash) |斜杠|杠杠)|{_NAME})", re.IGNORECASE | re.ASCII)
_TRIGGER = re.compile(r"\b(?:dot|underscore|slash|dash|colon)\b| at [\w-]+\.\w|[a-z0-9] ?[点下艾冒]|杠", re.IGNORECASE)

_DOMAINS = words("com org net edu gov io co uk ai dev app info biz cn de fr ca au eu nl jp tv xyz local internal")
_EXTENSIONS = words(
    "py js ts tsx jsx json yaml yml toml ini cfg conf xml html css scss md txt csv tsv pdf doc docx xls xlsx pptx "
    "png jpg jpeg gif svg mp3 mp4 wav zip tar gz sh go rs rb java kt swift c h cpp cs php sql log lock vue exe tex "
    "bib ipynb tf pem db bak mod properties service"
)
_DOTFILES = words("env gitignore git github bashrc zshrc ssh venv vscode dockerignore npmrc eslintrc htaccess")
_RECEIVERS = words("self console os sys np pd plt json process window document math torch req res props")
_ROOTS = words("etc var usr tmp opt home mnt srv dev proc bin api")
_PROVIDERS = words("gmail outlook hotmail yahoo icloud protonmail qq 163 126")
_NOT_NAMES = (FUNCTION_WORDS - {"a"}) | words(
    "a red green blue black white yellow orange grey gray little small big polka use using called named open dot"
)
_NOT_SNAKE_HEADS = words(
    "a an the to that which and or they we i will would should must also only these those results findings events "
    "figures numbers with leading trailing double"
)
_NOT_SNAKE_TAILS = (DETERMINERS - {"no"}) | words(
    "how why what just and or is instead between one two three several serious important growing"
)
_NOT_MAILBOXES = FUNCTION_WORDS | words(
    "look looking looked live hosted available online up out here there found located running work works working "
    "register apply shop order book docs site website page more back pointing point points down account"
)
_BEFORE_MAILBOX = words("to is it's at cc bcc copy email mail address from and or use contact invite add as try")
_ROLES = words(
    "info hello contact support help sales admin billing accounts jobs careers press team office bookings orders"
)
_MAIL_CUE = re.compile(r"mail|address|\b(?:sen[dt]|writ|wrote|forward|b?cc|copy|contact|reach|invit)|邮", re.IGNORECASE)
_EVERYDAY = 4.0
_DASH = re.compile(" dash | ?杠 ?")
_FLAG = re.compile(
    rf" ?((?:dash dash |杠杠 ?)([a-z]{{2,}}(?:(?:{_DASH.pattern})(?!dash)[a-z]{{2,}}){{0,4}}))\b",
    re.IGNORECASE | re.ASCII,
)
# 点 is also "click" and "some", so a Chinese file name needs an extension that no button shows.
_CHINESE_FILE = re.compile(
    rf"(?<=[{HAN}]{{2}})(?<![我你他再先就要请去后接一有些看])点 ?(docx|xlsx|pptx|txt|md)\b", re.ASCII
)


@dataclass(frozen=True)
class _Name:
    mark: str
    """The mark that joins it to the name before."""
    text: str
    mark_start: int
    start: int
    end: int

    @property
    def key(self) -> str:
        return self.text.lower()


def _closed(name: str) -> str:
    return re.sub("^三个?[wW]", "www", name).replace(" ", "")


def _joined(names: list[_Name]) -> str:
    return names[0].text + "".join(name.mark + name.text for name in names[1:])


def _is_host(text: str) -> bool:
    *labels, domain = re.split("[:/]", text.split("://")[-1])[0].lower().split(".")
    return bool(labels) and domain in _DOMAINS


def _word_before(text: str, start: int) -> str:
    match = re.search(r"([a-z']+) $", text[max(0, start - 20) : start].replace("’", "'"), re.IGNORECASE)
    return match[1].lower() if match else ""


def _is_mailbox(names: list[_Name], host: str, text: str) -> bool:
    if not names[0].text or not _is_host(host) or host.startswith("www") or re.search("[/:@]", _joined(names) + host):
        return False
    if len(names) > 1 or "." in names[0].text:
        return _joined(names).lower().rpartition(".")[2] not in _EXTENSIONS | _DOMAINS
    if names[0].key in _NOT_MAILBOXES:
        return False
    name, before = names[0], _word_before(text, names[0].start)
    if host.split(".")[0] in _PROVIDERS and not is_inflected(name.key):
        return True
    if before and before not in _BEFORE_MAILBOX:
        return False
    if name.key in _ROLES or _MAIL_CUE.search(text, max(0, name.start - 60), name.start):
        return name.key in _ROLES or not (is_inflected(name.key) and before in AUXILIARIES)
    # "It is cheaper at example.com" and "Tickets at example.com" name a site.
    ordinary = before and name.text.islower() and commonness(name.key) >= _EVERYDAY
    return not ordinary and not is_inflected(name.key)


def _is_identifier(names: list[_Name], before: str) -> bool:
    marks = {name.mark for name in names[1:]}
    # After a plural subject, "underscore" is a verb: "the outages underscore risks".
    plural = len(names) == 2 and re.search("[^su]s$", names[0].key)
    if not names[0].text or (plural and (before in DETERMINERS or names[0].text.istitle() or names[1].key[-1] == "s")):
        return False
    if names[0].key in _RECEIVERS and marks <= {".", "_"} and names[1].key not in FUNCTION_WORDS | {"product"}:
        return True
    return names[0].key not in _NOT_SNAKE_HEADS and names[-1].key not in _NOT_SNAKE_TAILS and "_" in marks <= {"_", "."}


def _is_root(before: _Name, name: _Name, text: str) -> bool:
    """With one slash only, which is a verb in "they will slash home prices"."""
    after = Number(text, name.start, name.end).after[0]
    if after in ("endpoint", "endpoints", "route", "routes"):
        return True
    verb = before.key in PRONOUNS | AUXILIARIES | {"to"} and after not in v.PHRASE_ENDS | {"folder", "directory"}
    return name.key in _ROOTS and not verb


def _written(names: list[_Name], text: str) -> Replacement | None:
    """A link, path, file name or identifier; the first name may be only the word before it."""
    first, second, end = names[0], names[1], names[-1].end
    whole = _joined(names)
    stem, _, extension = whole.rpartition(".")
    is_file = bool(stem) and extension.lower() in _EXTENSIONS
    slashes = sum(name.mark == "/" for name in names[1:])
    prose = not first.text or (first.key in _NOT_NAMES and text[second.mark_start].isascii())
    if not prose and (_is_host(whole) or re.match(r"(?i:localhost|[0-9.]{7,}):[0-9]", whole)):
        return Replacement(first.start, end, whole.lower())
    if is_file:
        whole = f"{stem}.{extension.lower()}"
    if second.mark == "/" and (prose or second.key in _ROOTS):
        rooted = slashes > 1 or is_file or _is_root(first, second, text)
        return Replacement(second.mark_start, end, whole[len(first.text) :]) if rooted else None
    bare_extension = prose and is_file and re.match(" (?:file|extension)", text[end : end + 10])
    if second.mark == "." and first.key not in _RECEIVERS and (second.key in _DOTFILES or bare_extension):
        return Replacement(second.mark_start, end, whole[len(first.text) :].lower())
    # Between Latin names, 杠 and 斜杠 have no other meaning.
    barred = all("杠" in text[name.mark_start : name.start] for name in names[1:])
    if (not prose and (is_file or slashes > 1 or barred)) or _is_identifier(names, _word_before(text, first.start)):
        return Replacement(first.start, end, whole)
    return None


def _longest(names: list[_Name], text: str) -> Replacement | None:
    return next(filter(None, (_written(names[:count], text) for count in range(len(names), 1, -1))), None)


def _in_chain(names: list[_Name], text: str) -> Iterator[Replacement]:
    cuts = [0, *(index for index, name in enumerate(names) if name.mark == "@"), len(names)]
    groups = [names[start:end] for start, end in pairwise(cuts)]
    while groups:
        group = groups.pop(0)
        host = _joined(groups[0]).lower() if groups else ""
        if host and _is_mailbox(group, host, text):
            yield Replacement(group[0].start, groups.pop(0)[-1].end, f"{_joined(group).lower()}@{host}")
        elif written := _longest(group, text):
            yield written


def find_chinese_files(text: str) -> Iterator[Replacement]:
    return (Replacement(*match.span(), f".{match[1]}") for match in _CHINESE_FILE.finditer(text))


def find(text: str) -> Iterator[Replacement]:
    if not _TRIGGER.search(text):
        return
    done = 0
    while start := _START.search(text, done):
        names = [_Name("", _closed(start[0]), start.start(), *start.span())]
        if flag := _FLAG.match(text, start.end()):
            yield Replacement(*flag.span(1), "--" + _DASH.sub("-", flag[2]))
            done = flag.end()
            continue
        while len(names) < 24 and (link := _LINK.match(text, names[-1].end)):
            names.append(_Name(_MARKS[link[1].lower()], _closed(link[2]), link.start(1), *link.span(2)))
        if len(names) > 1:
            yield from _in_chain(names, text)
        done = max(names[-1].end, start.start() + 1)
