"""Makes the file that ships from a finished run: its best checkpoint, with the constants that the engine needs."""

import hashlib
import json
import subprocess
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors.torch import load_file, save

from curriculum import calibration
from model import Reader
from rows import Case, RowMaker
from sources import TRAINING, read_lines

ROOT = TRAINING.parent
REFERENCE = ROOT / "src/models/local/reader/fixtures/reference.jsonl"


def write_reference(base: Path, adapter: Path) -> None:
    """Renews the token ids and the fp32 log-odds against which the engine is tested."""
    reader, row_of = Reader(base, int8=False), RowMaker(base)
    reader.load_adapter(load_file(adapter))
    lines = []
    for line in read_lines(REFERENCE):
        row = row_of(Case(line["input"], line["question"], None))
        with torch.no_grad():
            odds = [round(value, 4) for value in reader([row])[0].tolist()]
        lines.append(json.dumps(line | {"stem": row.stem, "branches": row.branches, "odds": odds}) + "\n")
    REFERENCE.write_text("".join(lines))


def ship(weights: dict[str, torch.Tensor], constants: str) -> Path:
    """The constants go into the file, so that its hash covers all that decides an answer."""
    content = save(weights, {"constants": constants})
    sha256 = hashlib.sha256(content).hexdigest()
    adapter = ROOT / f"weights/reader-{sha256[:12]}.safetensors"
    adapter.write_bytes(content)
    print(f"Wrote {adapter}.\nAdd {sha256} to src/models/local/recipes.ts.")
    return adapter


def export(base: Path, data: Path, out: Path, seed: int) -> None:
    # Earlier checkpoints have not met every kind of case yet.
    best = min(read_lines(out / "held-out.log")[-2:], key=lambda figures: figures["loss"])
    checkpoint, cases = out / f"step-{best['step']}.safetensors", out / "calibration.jsonl"
    with cases.open("w") as file:
        for task, own in calibration(data, seed).items():
            file.writelines(json.dumps({"task": task, **asdict(case)}) + "\n" for case in own)
    # The constants are fitted through the engine, which has the embedder and the windows.
    constants = subprocess.check_output(["node", TRAINING / "calibrate.js", checkpoint, cases], text=True).strip()
    write_reference(base, ship(load_file(checkpoint), constants))
