"""Which cases are learned, in which order, and which are held out."""

import re
from collections.abc import Iterable
from pathlib import Path
from random import Random
from typing import TypeVar

from rows import Case, catch_all_of
from sources import (
    buried,
    is_held_out,
    labelled,
    real_stops,
    scenes,
    shortlisted,
    stop_case,
    without_answer,
    written_stops,
)

# How many cases of each public task are learned. Tasks that agents meet, and short ones, get more.
PUBLIC = {
    "boolq.train": 1000,
    "selqa.answer-sentence": 900,
    "tldr.command-effect": 600,
    "begin.grounded-reply": 500,
    "fever-symmetric.support": 450,
    "paws.paraphrase": 400,
    "tldr.command-fits": 400,
    "sgd.user-turn": 400,
    "sgd.tool-choice": 300,
    "sgd.detail-given": 300,
    "aws-iam.action-effect": 300,
    "convabuse.abuse": 300,
    "strategyqa.with-facts": 300,
    "cad.nli": 250,
    "comve.makes-sense": 200,
    "goemotions.feeling": 200,
    "goemotions.sentiment": 200,
    "selqa.passage-relevance": 200,
    "sgd.task-status": 200,
    "tau-records.conditions": 200,
    "defeasible.evidence": 150,
    "squad2.answerable": 150,
    "squad2.answer-correct": 150,
    "surface.format": 150,
    "sharc.apply-rule": 120,
    "goemotions.which": 100,
    "infotabs.json-record": 100,
    "wellformed.query": 100,
}
HELD_OUT = (
    "bbq.who",
    "dbpedia.topic",
    "disaster.needs",
    "politeness.request",
    "superni.circa-responsive",
    "superni.e2e-attributes",
    "vite.commit-type",
)
# So many of their labels are wrong that a model calibrated on them would doubt its right answers.
NOISY = ("disaster.needs", "vite.commit-type")
# What the base reader was trained on, so that it is not forgotten.
REHEARSED = {"banking77": 450, "clinc150": 550, "review-sentiment": 500, "sms-spam": 150}
# The written judgements that are learned twice, and all of them.
REPEATED = ("actions", "conversations", "opinions", "pairs", "screening", "triage")
WRITTEN = (*REPEATED, "commands", "grading")
# A question about what someone does or wants, to which an encyclopedia's prose gives no reason to say yes.
PLAIN_QUESTION = re.compile(r"(Is|Does|Did|Has) the (customer|user|writer|sender|assistant|agent|guest|reviewer) ")

Item = TypeVar("Item")


def shuffled(cases: Iterable[Item], seed: str) -> list[Item]:
    """Each list has a seed of its own, so that a change to one leaves the others as they were."""
    order = list(cases)
    Random(seed).shuffle(order)
    return order


def is_long_choice(case: Case) -> bool:
    return case.question["type"] == "choice" and len(case.question["options"]) > 8


def public(data: Path, name: str, seed: int) -> list[Case]:
    return shuffled(labelled(data / f"training/public/{name}.jsonl"), f"{seed} {name}")


def routing(data: Path, name: str, seed: int) -> list[Case]:
    return shuffled(labelled(data / f"decisions/{name}.train.jsonl"), f"{seed} {name}")


def prose(data: Path) -> list[str]:
    passages = (case.input for case in labelled(data / "training/public/boolq.train.jsonl"))
    return [passage for passage in passages if isinstance(passage, str) and len(passage) < 600]


def general(data: Path, seed: int) -> list[Case]:
    random = Random(seed)
    cases = [case for name, count in PUBLIC.items() for case in public(data, name, seed)[:count]]
    for name, count in REHEARSED.items():
        for case in routing(data, name, seed)[:count]:
            short = shortlisted(case, random) if is_long_choice(case) else case
            cases.append(without_answer(short) if is_long_choice(case) and random.random() < 0.2 else short)
    return shuffled(cases, f"{seed} general")


def first_stage(data: Path, seed: int) -> list[Case]:
    """The format, learned on general cases at the full rate."""
    return shuffled(general(data, seed)[:3600] + shuffled(scenes("scenes"), f"{seed} scenes")[:3200], f"{seed} first")


def second_stage(_: Path, seed: int) -> list[Case]:
    """The judgements that agents ask for, at the full rate."""
    return shuffled((case for name in REPEATED for case in scenes(name)), f"{seed} second")


def unrelated(written: list[Case], filler: list[str], seed: int) -> list[Case]:
    """Most windows of a long text say nothing to the question. They must be a clear no, or fit no option."""
    random, short = Random(seed), [passage for passage in filler if len(passage) < 330]
    defaults = [case for case in scenes("details", one_in=3) if case.input == ""] * 3
    asked = shuffled({case.question["instructions"]: case.question for case in written}.values(), f"{seed} asked")
    plain = [each for each in asked if each["type"] == "predicate" and PLAIN_QUESTION.match(each["instructions"])]
    open_choices = [each for each in asked if each["type"] == "choice" and catch_all_of(each)]
    return [
        *(Case(random.choice(short), case.question, case.label) for case in defaults),
        *(Case(random.choice(short), question, False) for question in plain[:250]),
        *(Case(random.choice(short), question, None) for question in open_choices),
        *(Case(random.choice(written).input, question, None) for question in open_choices),
    ]


def last_stage(data: Path, seed: int) -> list[Case]:
    """Those again, and all the rest, while the rate falls to zero."""
    random, filler = Random(seed), prose(data)
    written = [case for name in WRITTEN for case in scenes(name)]
    details = shuffled(scenes("details", one_in=3), f"{seed} details")[:260]
    cases = [
        *general(data, seed)[3600:],
        *shuffled(scenes("scenes"), f"{seed} scenes")[3200:8000],
        *public(data, "boolq.train", seed)[PUBLIC["boolq.train"] :],
        *written,
        *(buried(case, filler, random.randint(40, 220), random) for case in details),
        *map(stop_case, written_stops("stops")),
        *(stop_case(stop) for stop in real_stops(data) if stop["label"] != "done" or is_held_out(stop["id"], 4)),
    ]
    # Texts that have nothing to do with the question take the place of as many others, once the rate has begun to fall.
    order, extra = shuffled(cases, f"{seed} last"), unrelated(written, filler, seed)
    return order[:5600] + shuffled(order[5600 : -len(extra)] + extra, f"{seed} end")


def held_out(data: Path, seed: int) -> dict[str, list[Case]]:
    """Whole tasks and whole scenes that are never learned. Checkpoints and constants are chosen on these."""
    tasks = {name: public(data, name, seed) for name in HELD_OUT}
    return tasks | {"scenes": shuffled(scenes("scenes", held_out=True), f"{seed} scenes")}


def calibration(data: Path, seed: int) -> dict[str, list[Case]]:
    """What the engine's constants are fitted on: the held-out tasks, long choices, and details in long texts."""
    random, filler = Random(seed), prose(data)
    tasks = {name: cases[:120] for name, cases in held_out(data, seed).items() if name not in NOISY}
    tasks["written"] = [case for name in WRITTEN for case in scenes(name, held_out=True)]
    banking, clinc = (routing(data, name, seed)[REHEARSED[name] :] for name in ("banking77", "clinc150"))
    tasks["banking77"] = banking[:250]
    tasks["clinc150"] = clinc[:280] + [case for case in clinc[280:] if case.label == "oos"][:70]
    # No training row of this set fits no option, so every third loses the option that fits.
    shop = routing(data, "shop-support", seed)[:300]
    tasks["shop-support"] = [case if index % 3 else without_answer(case) for index, case in enumerate(shop)]
    details = shuffled(scenes("details", held_out=True, one_in=3), f"{seed} details")
    for words, cases in ((500, details[:50]), (2500, details[50:80])):
        tasks[f"details in {words} words"] = [buried(case, filler, words, random) for case in cases]
    return tasks
