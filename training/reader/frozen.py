"""The base reader's dense layers, which are most of the work of training and never change."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

BLOCK = 64
Product = Callable[[Tensor], Tensor]


def rotation() -> Tensor:
    """A Hadamard matrix with scrambled signs, as in the engine's int8 path."""
    flips = [[((r & c).bit_count() + (r & (r >> 3) & 7).bit_count()) % 2 for c in range(BLOCK)] for r in range(BLOCK)]
    return torch.where(torch.tensor(flips) == 1, -1.0, 1.0) / math.sqrt(BLOCK)


def int8_product(weight: Tensor) -> Product:
    """`x @ weight.T` in 8-bit integers with a scale for each token, which a CPU does twice as fast as fp32."""
    by = rotation()
    turned = (weight.reshape(-1, BLOCK) @ by).view(weight.shape)
    # AVX2 adds two neighbouring products in 16 bits, so the sum of two neighbours must fit the range as well.
    pairs = turned.view(len(turned), -1, 2).sum(2)
    scales = torch.maximum(turned.abs().amax(1), pairs.abs().amax(1)).clamp(min=1e-12) / 127
    packed = torch.ops.onednn.qlinear_prepack((turned / scales[:, None]).round().to(torch.int8), None)
    zeros = torch.zeros(len(scales), dtype=torch.long)

    def product(x: Tensor) -> Tensor:
        x = (x.reshape(-1, BLOCK) @ by).view(x.shape)
        steps = torch.maximum(x.amax(1, keepdim=True), -x.amin(1, keepdim=True)).clamp_(min=1e-20) / 127
        # The cast rounds down, hence the half.
        rounded = x.div_(steps).add_(128.5).to(torch.uint8)
        sums: Tensor = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, 128, packed, scales, zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return sums.mul_(steps)

    return product


class Int8Dense(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, forward: Product, backward: Product, bias: Tensor) -> Tensor:
        ctx.product = backward
        return forward(x).add_(bias)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None, None, None]:
        return ctx.product(gradients[0]), None, None, None


def frozen_dense(weight: Tensor, bias: Tensor, *, int8: bool) -> Product:
    if not int8:
        return lambda x: torch.addmm(bias, x, weight.T)
    forward, backward = int8_product(weight), int8_product(weight.T.contiguous())
    return lambda x: Int8Dense.apply(x, forward, backward, bias)
