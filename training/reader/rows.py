"""A case as the row of tokens that the reader sees. `src/models/local/reader/` builds the same rows."""

import json
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer

START, SEPARATOR = 1, 2
TYPES = ("predicate", "choice", "score")
CATCH_ALL_NAMES = ("other", "none", "oos")

Json = Any
Question = dict[str, Json]


@dataclass(frozen=True)
class Case:
    input: Json
    question: Question
    label: bool | str | int | None
    """None when no option of a choice fits."""


@dataclass(frozen=True)
class Row:
    stem: list[int]
    """The text and the instructions."""
    branches: list[list[int]]
    """One for each option or level. A predicate has none, and is read at the stem's first token."""
    type: str
    target: int
    """The right outcome: 0 is "no" or "none fits", and a score has no such outcome."""

    def __len__(self) -> int:
        return len(self.stem) + sum(map(len, self.branches))


def lines(value: Json, path: str = "") -> list[str]:
    """JSON as `parent key: value` lines. A chat message takes one line, under its role."""
    if isinstance(value, dict):
        if value.keys() == {"role", "content"} and isinstance(value["role"], str):
            value = {value["role"]: value["content"]}
        return [line for key, member in value.items() for line in lines(member, f"{path} {key}".strip())]
    if isinstance(value, list) and value:
        return [line for item in value for line in lines(item, path)]
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = value if isinstance(value, str) else json.dumps(value)
    return [f"{path}: {text}" if path else text]


def option_wording(name: str, description: str | None) -> str:
    spoken = re.sub(r"([a-z])([A-Z])", r"\1 \2", name).replace("_", " ")
    if not description:
        return spoken
    return description if description.lower() == spoken.lower() else f"{spoken}: {description}"


def level_wording(level: str, levels: list[str]) -> str:
    """A level sees no other, so a bare number is told where the scale ends."""
    return f"{level} of {levels[-1]}" if re.fullmatch(r"[0-9]+", level) else level


def catch_all_of(question: Question) -> str | None:
    names = sorted(question["options"])
    usual = (name for word in CATCH_ALL_NAMES for name in names if name.lower() == word)
    return question.get("catchAll") or next(usual, None)


class RowMaker:
    def __init__(self, reader: Path) -> None:
        description = json.loads((reader / "tokenizer.json").read_text())
        # A typed "[SEP]" stays text, so the special pieces get names that no word can match.
        for special in description["added_tokens"]:
            for piece in description["model"]["vocab"][special["id"] : special["id"] + 1]:
                piece[0] = f" {special['content']}"
        plain = description | {"added_tokens": [], "truncation": None, "padding": None}
        tokenizer = Tokenizer.from_str(json.dumps(plain))
        self.word_ids = lru_cache(None)(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)

    def ids(self, text: str) -> list[int]:
        return [token for word in re.findall(r"\S{1,256}", text) for token in self.word_ids(word)]

    def __call__(self, case: Case) -> Row:
        question, kind = case.question, case.question["type"]
        stem = [START, *self.ids("\n".join(lines(case.input))), SEPARATOR, *self.ids(question["instructions"])]
        if kind == "predicate":
            criteria = question.get("options") or {}
            for key, word in (("true", "Yes"), ("false", "No")):
                stem += self.ids(f"{word}: {criteria[key]}") if criteria.get(key) else []
            return Row([*stem, SEPARATOR], [], kind, int(case.label is True))
        if kind == "score":
            wordings = [level_wording(level, question["levels"]) for level in question["levels"]]
            target = int(case.label or 0)
        else:
            names = [name for name in question["options"] if name != catch_all_of(question)]
            wordings = [option_wording(name, question["options"][name]) for name in names]
            target = names.index(case.label) + 1 if case.label in names else 0
        return Row(stem, [[START, *self.ids(wording), SEPARATOR] for wording in wordings], kind, target)
