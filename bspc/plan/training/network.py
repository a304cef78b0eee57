"""The network, and the file that `src/network/` reads it from."""

import struct
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

# The channels at a half, a quarter ... a thirty-second of the picture's size.
WIDTHS = [32, 64, 64, 96, 128]
# For each of 2 x 2 pixels a score for each of five classes, and then the logarithm of a door's width.
OUTPUTS = 4 * 5 + 1
USUAL_DOOR = 24


class Layer(nn.Module):
    def __init__(self, inputs: int, outputs: int, side: int = 3, stride: int = 1) -> None:
        super().__init__()
        self.convolution = nn.Conv2d(inputs, outputs, side, stride, side // 2, bias=False)
        self.norm = nn.BatchNorm2d(outputs)

    def forward(self, values: Tensor) -> Tensor:
        return self.norm(self.convolution(values))

    def folded(self) -> tuple[Tensor, Tensor]:
        gain = self.norm.weight / (self.norm.running_var + self.norm.eps).sqrt()
        return self.convolution.weight * gain[:, None, None, None], self.norm.bias - gain * self.norm.running_mean


class Network(nn.Module):
    """A U-Net. `layers` are in the order of their use."""

    def __init__(self) -> None:
        super().__init__()
        layers = [Layer(12, WIDTHS[0]), Layer(WIDTHS[0], WIDTHS[0])]
        steps = list(zip(WIDTHS, WIDTHS[1:], strict=False))
        for fine, coarse in steps:
            layers += [Layer(fine, coarse, stride=2), Layer(coarse, coarse)]
        layers += [Layer(WIDTHS[-1], WIDTHS[-1])]
        for fine, coarse in reversed(steps):
            layers += [Layer(coarse, fine, side=1), Layer(fine, fine)]
        self.layers = nn.ModuleList(layers)
        self.head = nn.Conv2d(WIDTHS[0], OUTPUTS, 1)

    def forward(self, darkness: Tensor) -> tuple[Tensor, Tensor]:
        """The classes' scores at full size, and the doors' width at half size."""
        layers = iter(self.layers)
        values = functional.pixel_unshuffle(darkness, 2).contiguous(memory_format=torch.channels_last)
        skipped = []
        for _ in WIDTHS:
            values = next(layers)(values).relu_()
            values = (values + next(layers)(values)).relu_()
            skipped.append(values)
        values = (skipped.pop() + next(layers)(values)).relu_()
        for fine in reversed(skipped):
            values = (fine + functional.interpolate(next(layers)(values), scale_factor=2)).relu_()
            values = (values + next(layers)(values)).relu_()
        values = self.head(values).float()
        return values[:, :-1], values[:, -1]

    @torch.no_grad()
    def write(self, path: Path) -> None:
        """For each layer: inputs, outputs, side and stride; each output's gain; each one's bias; and
        the weights as signed bytes, by row, column, input and output."""
        layers = [(*layer.folded(), layer.convolution.stride[0]) for layer in self.layers]
        data = bytearray()
        for weights, bias, stride in [*layers, (self.head.weight, self.head.bias, 1)]:
            outputs, inputs, side, _ = weights.shape
            gain = weights.abs().amax((1, 2, 3)).clamp_min(1e-9) / 127
            data += struct.pack(f"<4B{2 * outputs}f", inputs, outputs, side, stride, *gain.tolist(), *bias.tolist())
            data += (weights.permute(2, 3, 1, 0) / gain).round().to(torch.int8).contiguous().numpy().tobytes()
        path.write_bytes(data)
