"""DeBERTa-v3, frozen, with a low-rank side path beside each dense layer of its upper layers."""

import json
import math
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from frozen import frozen_dense
from rows import TYPES, Row

RANK = 16
SCALE = 2
# The layers below need no backward pass, which buys a fifth more cases in the same time.
FIRST_ADAPTED = 4
QUERY, KEY, VALUE = (f"attention.self.{name}_proj" for name in ("query", "key", "value"))
DENSE = (QUERY, KEY, VALUE, "attention.output.dense", "intermediate.dense", "output.dense")


def layer_name(index: int) -> str:
    return f"deberta.encoder.layer.{index}"


def position_rows(distance: Tensor) -> Tensor:
    """The row of the position table for each distance from a query back to its key. Far ones share rows."""
    far = 128 + torch.ceil(127 * torch.log(distance.abs().clamp(min=1) / 128) / math.log(511 / 128)).long()
    return (torch.where(distance.abs() <= 128, distance, distance.sign() * far) + 256).clamp(0, 511)


class Layout:
    """Where a row's tokens stand, which of them see one another, and which are read.

    A branch is read as if it alone followed the stem: its first token stands in for the stem's, at position 0.
    """

    def __init__(self, row: Row) -> None:
        stem = len(row.stem)
        places, parts, reads = list(range(stem)), [0] * stem, []
        for part, branch in enumerate(row.branches, 1):
            reads.append(len(places))
            places += [0, *range(stem, stem + len(branch) - 1)]
            parts += [part] * len(branch)
        place, owner = torch.tensor(places), torch.tensor(parts)
        seen = (owner[:, None] == owner) | ((owner == 0) & (place > 0))
        rows = position_rows(place[:, None] - place)
        self.window = slice(int(rows.min()), int(rows.max()) + 1)
        self.picks = rows - self.window.start
        self.mask = torch.where(seen, 0.0, -1e4)
        self.reads = torch.tensor(reads or [0])


class SidePath(nn.Module):
    def __init__(self, outputs: int, inputs: int) -> None:
        super().__init__()
        self.down = nn.Parameter(torch.randn(inputs, RANK) / math.sqrt(3 * inputs))
        self.up = nn.Parameter(torch.zeros(RANK, outputs))


class Reader(nn.Module):
    def __init__(self, folder: Path, *, int8: bool) -> None:
        super().__init__()
        config = json.loads((folder / "config.json").read_text())
        self.layers: int = config["num_hidden_layers"]
        self.heads: int = config["num_attention_heads"]
        self.epsilon: float = config["layer_norm_eps"]
        base = load_file(folder / "model.safetensors")
        self.words = base.pop("deberta.embeddings.word_embeddings.weight")
        self.base = {name: tensor.float() for name, tensor in base.items()}
        names = [f"{layer_name(index)}.{dense}" for index in range(self.layers) for dense in DENSE]
        self.frozen = {name: frozen_dense(*self.weight_and_bias(name), int8=int8) for name in names}
        # Positions go through the base weights alone, so their tables are constants.
        relative = self.norm("deberta.encoder.LayerNorm", self.base["deberta.encoder.rel_embeddings.weight"])
        self.positions = {
            name: self.by_head(functional.linear(relative, *self.weight_and_bias(name))).mT.contiguous()
            for name in names
            if name.endswith((QUERY, KEY))
        }
        adapted = names[FIRST_ADAPTED * len(DENSE) :]
        self.side_paths = {name: SidePath(*self.base[f"{name}.weight"].shape) for name in adapted}
        self.registered = nn.ModuleList(self.side_paths.values())
        # The output starts as "entails" against "does not", which the base says too surely and too seldom.
        weight, bias = self.weight_and_bias("classifier")
        self.head = nn.Parameter(0.4 * (weight[0] - weight[1]))
        self.bias = nn.Parameter(0.4 * (bias[0] - bias[1]) + torch.tensor([1.0, 1.2, 0.0]))

    def weight_and_bias(self, name: str) -> tuple[Tensor, Tensor]:
        return self.base[f"{name}.weight"], self.base[f"{name}.bias"]

    def norm(self, name: str, x: Tensor) -> Tensor:
        return functional.layer_norm(x, x.shape[-1:], *self.weight_and_bias(name), self.epsilon)

    def dense(self, name: str, x: Tensor) -> Tensor:
        base, side = self.frozen[name](x), self.side_paths.get(name)
        return base if side is None else base.addmm_(x @ side.down, side.up, alpha=SCALE)

    def by_head(self, x: Tensor) -> Tensor:
        return x.view(len(x), self.heads, -1).transpose(0, 1)

    def attend(self, layer: str, q: Tensor, k: Tensor, v: Tensor, layout: Layout, *, last: bool) -> Tensor:
        picks, mask = (layout.picks[layout.reads], layout.mask[layout.reads]) if last else (layout.picks, layout.mask)
        q, k, v = self.by_head(q), self.by_head(k), self.by_head(v)
        to_key = (q @ self.positions[f"{layer}.{KEY}"][..., layout.window]).gather(2, picks.expand(self.heads, -1, -1))
        to_query = (k @ self.positions[f"{layer}.{QUERY}"][..., layout.window]).gather(
            2, picks.T.expand(self.heads, -1, -1)
        )
        scores = torch.baddbmm(to_key + to_query.mT, q, k.mT)
        weights = torch.add(mask, scores, alpha=(3 * q.shape[-1]) ** -0.5).softmax(-1)
        return (weights @ v).transpose(0, 1).flatten(1)

    def forward(self, rows: Sequence[Row]) -> list[Tensor]:
        """The log-odds of each row's predicate, or of each of its options or levels."""
        layouts, sizes = [Layout(row) for row in rows], [len(row) for row in rows]
        ids = torch.tensor([token for row in rows for part in (row.stem, *row.branches) for token in part])
        reads = torch.cat([layout.reads + sum(sizes[:index]) for index, layout in enumerate(layouts)])
        read_counts = [len(layout.reads) for layout in layouts]
        x = self.norm("deberta.embeddings.LayerNorm", self.words[ids].float())
        for index in range(self.layers):
            # The last layer is computed only at the tokens that are read.
            layer, last = layer_name(index), index == self.layers - 1
            asking = x[reads] if last else x
            queries = self.dense(f"{layer}.{QUERY}", asking).split(read_counts if last else sizes)
            keys, values = (self.dense(f"{layer}.{name}", x).split(sizes) for name in (KEY, VALUE))
            by_row = zip(queries, keys, values, layouts, strict=True)
            attended = torch.cat([self.attend(layer, *parts, last=last) for parts in by_row])
            x = asking + self.dense(f"{layer}.attention.output.dense", attended)
            x = self.norm(f"{layer}.attention.output.LayerNorm", x)
            hidden = functional.gelu(self.dense(f"{layer}.intermediate.dense", x))
            x = self.norm(f"{layer}.output.LayerNorm", x + self.dense(f"{layer}.output.dense", hidden))
        odds = functional.gelu(functional.linear(x, *self.weight_and_bias("pooler.dense"))) @ self.head
        return [own + self.bias[TYPES.index(row.type)] for own, row in zip(odds.split(read_counts), rows, strict=True)]

    def adapter(self) -> dict[str, Tensor]:
        """The trained weights, as the engine reads them."""
        tensors = {"head.weight": self.head[None], "head.bias": self.bias.data}
        for name, side in self.side_paths.items():
            tensors |= {f"{name}.down": side.down, f"{name}.up": SCALE * side.up}
        return {name: tensor.detach().half() for name, tensor in tensors.items()}

    def load_adapter(self, tensors: dict[str, Tensor]) -> None:
        self.head.data, self.bias.data = tensors["head.weight"][0].float(), tensors["head.bias"].float()
        for name, side in self.side_paths.items():
            side.down.data, side.up.data = tensors[f"{name}.down"].float(), tensors[f"{name}.up"].float() / SCALE
