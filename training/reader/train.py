"""Makes the reader's adapter. Run again with the same folder, it goes on from its last checkpoint."""

import argparse
import json
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional
from tqdm import tqdm

from curriculum import first_stage, held_out, last_stage, second_stage
from export import export
from model import Reader
from rows import Case, Row, RowMaker

CASES_A_STEP = 16
WARM_UP_STEPS = 20
SAVE_EVERY = 50
MEASURED_A_TASK = 60
LABEL_SMOOTHING = 0.01


@dataclass
class Course:
    """What one adapter learns. The rate falls to zero during the last stage."""

    stages: Sequence[Callable[[Path, int], list[Case]]]
    held_out: Callable[[Path, int], dict[str, list[Case]]]
    measure_every: int
    start: Path | None = None


def in_steps(rows: Sequence[Row]) -> Iterator[Sequence[Row]]:
    return (rows[start : start + CASES_A_STEP] for start in range(0, len(rows), CASES_A_STEP))


def outcomes(row: Row, odds: Tensor) -> Tensor:
    """A no is 0, as is "none fits". Every choice has that outcome, so its log-odds say whether an option fits."""
    return odds if row.type == "score" else functional.pad(odds, (1, 0))


def judged(reader: Reader, rows: Sequence[Row], smoothing: float = 0) -> tuple[Tensor, list[bool]]:
    """Each row's loss, and whether it was answered rightly."""
    answers = [(outcomes(row, odds), torch.tensor(row.target)) for row, odds in zip(rows, reader(rows), strict=True)]
    losses = [functional.cross_entropy(odds, target, label_smoothing=smoothing) for odds, target in answers]
    return torch.stack(losses), [bool(odds.argmax() == target) for odds, target in answers]


@torch.no_grad()
def measure(reader: Reader, tasks: dict[str, list[Row]]) -> dict[str, float]:
    accuracy, losses = {}, []
    for name, rows in tasks.items():
        steps = [judged(reader, step) for step in in_steps(rows)]
        accuracy[name] = mean(right for _, rights in steps for right in rights)
        losses.append(float(torch.cat([loss for loss, _ in steps]).mean()))
    figures = {"loss": mean(losses), "accuracy": mean(accuracy.values()), **accuracy}
    return {name: round(figure, 3) for name, figure in figures.items()}


def train(course: Course, base: Path, data: Path, out: Path, seed: int) -> None:
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    reader, row_of = Reader(base, int8=True), RowMaker(base)
    if course.start:
        reader.load_adapter(load_file(course.start))
    held = course.held_out(data, seed)
    tasks = {name: [row_of(case) for case in cases[:MEASURED_A_TASK]] for name, cases in held.items()}
    sides = reader.side_paths.values()
    groups = [[side.down for side in sides], [side.up for side in sides], [reader.head], [reader.bias]]
    rates = (2e-4, 8e-4, 1e-4, 5e-3)
    optimiser = torch.optim.AdamW(
        [{"params": group} for group in groups], betas=(0.9, 0.98), weight_decay=0, fused=True
    )

    out.mkdir(parents=True, exist_ok=True)
    checkpoint, done, step = out / "checkpoint.pt", 0, 0
    if checkpoint.exists():
        weights, moments, done = torch.load(checkpoint)
        reader.load_state_dict(weights)
        optimiser.load_state_dict(moments)

    for number, stage in enumerate(course.stages, 1):
        is_last_stage = number == len(course.stages)
        steps = list(in_steps([row_of(case) for case in stage(data, seed)]))
        total = sum(len(row) for rows in steps for row in rows)
        recent: deque[bool] = deque(maxlen=800)
        bar = tqdm(desc=f"stage {number}", total=total, unit=" tokens", unit_scale=True, mininterval=20)
        for place, rows in enumerate(steps):
            step += 1
            bar.update(sum(map(len, rows)))
            if step <= done:
                continue
            share = 1 - place / len(steps) if is_last_stage else min(1, step / WARM_UP_STEPS)
            for group, rate in zip(optimiser.param_groups, rates, strict=True):
                group["lr"] = rate * share
            losses, rights = judged(reader, rows, LABEL_SMOOTHING)
            losses.mean().backward()
            torch.nn.utils.clip_grad_norm_(reader.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            recent.extend(rights)
            bar.set_postfix(step=step, right=mean(recent), refresh=False)

            last = place == len(steps) - 1
            if step % course.measure_every == 0 or (last and is_last_stage):
                save_file(reader.adapter(), out / f"step-{step}.safetensors")
                with (out / "held-out.log").open("a") as log:
                    print(json.dumps({"step": step, **measure(reader, tasks)}), file=log)
            if step % SAVE_EVERY == 0 or last:
                torch.save((reader.state_dict(), optimiser.state_dict(), step), checkpoint.with_suffix(".partial"))
                checkpoint.with_suffix(".partial").replace(checkpoint)
        bar.close()


def read_arguments(description: str) -> dict[str, Any]:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("base", type=Path, help="the pinned reader's folder, as `sayso pull` leaves it")
    parser.add_argument("data", type=Path, help="the folder of outside data")
    parser.add_argument("out", type=Path, help="a folder for the checkpoints")
    parser.add_argument("--seed", type=int, default=0)
    return vars(parser.parse_args())


if __name__ == "__main__":
    arguments = read_arguments(__doc__)
    train(Course((first_stage, second_stage, last_stage), held_out, measure_every=400), **arguments)
    export(**arguments)
