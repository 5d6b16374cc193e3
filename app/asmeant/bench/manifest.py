"""A list of recordings with what is said in them, for the speed and term benchmarks."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, model_validator

from asmeant.bench.rows import read_rows
from asmeant.settings import Language


class Recording(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str
    path: Path
    lang: Language = "en"
    text: str = ""
    """Empty for noise."""
    rare_words: tuple[str, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, row: object) -> object:
        return {key: value for key, value in row.items() if value not in (None, "")} if isinstance(row, dict) else row


def load_manifest(manifest: Path) -> list[Recording]:
    """Paths in it start from its folder, or from that folder's name."""
    folder = manifest.resolve().parent
    return [
        row.model_copy(update={"path": folder / row.path.as_posix().removeprefix(f"{folder.name}/")})
        for row in read_rows(Recording, manifest)
    ]
