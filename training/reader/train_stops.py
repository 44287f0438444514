"""Makes the stop judge's adapter, by going on from the reader's with agents' stops alone."""

import json
from functools import partial
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file

from curriculum import shuffled
from export import ROOT, ship
from rows import Case, Json
from sources import is_held_out, read_lines, real_stops, stop_case, written_stops
from train import Course, read_arguments, train

START = ROOT / "weights/reader-049a1c25c692.safetensors"
# Learned only in the last stage. Until then they show how it does on strangers, and the judges' rule is chosen on them.
LATE_OWNERS = ("ktsu-dev", "melagiri")
# By this step it has met every file of cases.
AVERAGED_FROM = 300
# It is asked one choice, and its log-odds for the three options are taken as they are.
CONSTANTS = {"weights": {"fewOptions": [0, 1]}, "noneFits": {}, "perLogWindow": 0}


def is_late(stop: Json) -> bool:
    return stop["source"].split("/")[0] in LATE_OWNERS if "source" in stop else is_held_out(stop["group"], 8)


def one_pass(files: tuple[str, ...], number: int, data: Path, seed: int, *, late: bool = False) -> list[Case]:
    """The written stops of `files`, and the real ones. These are few, so each pass cuts them at other places."""
    random = Random(f"{seed} {number}")
    written = [stop_case(stop) for name in files for stop in written_stops(name) if late or not is_late(stop)]
    # Two thirds of the real stops are done, and those teach least.
    real = [stop for stop in real_stops(data) if stop["label"] != "done" or random.random() < 0.35]
    cut = [stop_case(stop, random.randint(250, 600)) for stop in real if late or not is_late(stop)]
    return shuffled(written + cut, f"{seed} {number}")


def held_out(data: Path, seed: int) -> dict[str, list[Case]]:
    kinds = {"written": written_stops("stops"), "real": real_stops(data)}
    return {kind: shuffled(map(stop_case, filter(is_late, stops)), f"{seed}") for kind, stops in kinds.items()}


def averaged(out: Path) -> dict[str, torch.Tensor]:
    """The real stops are soon learned by heart, and one checkpoint differs much from the next. Their mean is steady."""
    steps = {figures["step"] for figures in read_lines(out / "held-out.log") if figures["step"] >= AVERAGED_FROM}
    checkpoints = [load_file(out / f"step-{step}.safetensors") for step in sorted(steps)]
    return {name: torch.stack([each[name].float() for each in checkpoints]).mean(0).half() for name in checkpoints[0]}


STAGES = (
    partial(one_pass, ("stops",), 1),
    partial(one_pass, ("stops",), 2),
    partial(one_pass, ("stops.long", "stops.turns"), 3),
    partial(one_pass, ("stops", "stops.long", "stops.turns"), 4),
    partial(one_pass, ("stops", "stops.long", "stops.turns"), 5, late=True),
)

if __name__ == "__main__":
    arguments = read_arguments(__doc__)
    train(Course(STAGES, held_out, measure_every=100, start=START), **arguments)
    ship(averaged(arguments["out"]), json.dumps(CONSTANTS))
