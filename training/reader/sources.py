"""Each kind of data as cases: the model-written ones in `../cases/`, and the outside data."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path
from random import Random

from rows import Case, Json, Question, catch_all_of

TRAINING = Path(__file__).parent.parent
STOP_QUESTION: Question = {
    "type": "choice",
    "instructions": "What should the agent do now?",
    "options": {"unfinished": "go on with requested work", "waiting": "wait for the user", "done": "request fulfilled"},
}


def read_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def is_held_out(name: str, one_in: int) -> bool:
    """By a hash of the name, so that new cases move no old one across the line."""
    return int.from_bytes(hashlib.sha256(name.encode()).digest()[:4]) % one_in == 0


def scenes(name: str, *, held_out: bool = False, one_in: int = 25) -> Iterator[Case]:
    """A scene asks each of its questions about each of its texts. It is held out whole."""
    for scene in read_lines(TRAINING / f"cases/{name}.jsonl"):
        if is_held_out(scene["scene"], one_in) != held_out:
            continue
        for asked in scene["questions"]:
            if "levels" in asked:
                question = {"type": "score", "levels": asked["levels"]}
            elif "options" in asked:
                question = {"type": "choice", "options": asked["options"]}
            else:
                question = {"type": "predicate", "options": asked.get("criteria", {})}
            for text, answer in zip(scene["texts"], asked["a"], strict=True):
                if answer is not None:
                    yield Case(text, question | {"instructions": asked["q"]}, answer)


def labelled(path: Path) -> list[Case]:
    """A file whose question is on each line, or in the `.question.json` beside it."""
    shared = path.with_name(path.name.replace(".train.jsonl", ".question.json"))
    question = json.loads(shared.read_text()) if shared != path and shared.exists() else None
    return [Case(line["input"], line.get("question", question), line["label"]) for line in read_lines(path)]


def without_answer(case: Case) -> Case:
    """A choice less its right option, so that none fits."""
    options = {name: description for name, description in case.question["options"].items() if name != case.label}
    return Case(case.input, case.question | {"options": options}, None)


def shortlisted(case: Case, random: Random) -> Case:
    """A long choice as the reader meets it: a few options that look alike."""
    options, words = case.question["options"], set(str(case.label).split("_"))
    likeness = {name: len(words & set(name.split("_"))) + random.random() for name in options}
    likeness.pop(catch_all_of(case.question), None)
    nearest = sorted(likeness, key=lambda name: (name != case.label, -likeness[name]))[:5]
    return Case(case.input, case.question | {"options": {name: options[name] for name in nearest}}, case.label)


def buried(case: Case, prose: list[str], words: int, random: Random) -> Case:
    """The case's text somewhere among at least `words` words of unrelated prose."""
    paragraphs: list[str] = []
    while sum(len(paragraph.split()) for paragraph in paragraphs) < words:
        paragraphs.append(random.choice(prose))
    paragraphs.insert(random.randint(0, len(paragraphs)), case.input)
    return Case("\n\n".join(paragraphs), case.question, case.label)


SET_ASIDE = json.loads((TRAINING / "cases/stops.set-aside.json").read_text())


def written_stops(name: str) -> list[Json]:
    """Less those that are set aside for measuring the nudge, as the real ones are."""
    return [stop for stop in read_lines(TRAINING / f"cases/{name}.jsonl") if stop["group"] not in SET_ASIDE["groups"]]


def real_stops(data: Path) -> list[Json]:
    real = [stop for name in ("train", "dev", "natural") for stop in read_lines(data / f"stops/{name}.jsonl")]
    return [stop for stop in real if stop["source"].split("/")[0] not in SET_ASIDE["owners"]]


def stop_case(stop: Json, reply_length: int = 600) -> Case:
    request = stop["request"] if len(stop["request"]) <= 400 else f"{stop['request'][:200]} … {stop['request'][-200:]}"
    return Case({"request": request, "reply": stop["reply"][-reply_length:]}, STOP_QUESTION, stop["label"])
