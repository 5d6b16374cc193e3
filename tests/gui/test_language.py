import ast
from pathlib import Path
from string import Formatter

from asmeant import gui
from asmeant.gui.language import translations
from asmeant.gui.preferences.window import page_names
from asmeant.settings import Settings


def literals():
    for file in Path(gui.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "tr":
                yield from (argument.value for argument in node.args if isinstance(argument, ast.Constant))


def test_every_text_has_its_chinese():
    declared = [text for field in Settings.model_fields.values() for text in (field.title, field.description)]
    assert {*literals(), *declared, *page_names()} - translations("zh").keys() == set()


def test_a_translation_has_the_same_blanks():
    def blanks(text):
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    assert [english for english, chinese in translations("zh").items() if blanks(english) != blanks(chinese)] == []
