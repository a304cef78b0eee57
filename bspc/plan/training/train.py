"""Trains the network on generated plans: train.py PLANS_FOLDER STEPS OUT.weights [START.pt]

OUT.pt is written too, from which another run can start.
"""

import math
import random
import sys
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from network import USUAL_DOOR, Network

BATCH, SIDE, RATE = 6, 256, 2.5e-3
# A door that is missed cuts off a room, and has few pixels.
CLASS_WEIGHTS = torch.tensor([0.75, 1, 1.7, 1.1, 0.8])


def crop(path: Path) -> tuple[Tensor, Tensor, float]:
    with np.load(path) as plan:
        picture, labels, door = plan["picture"], plan["labels"], float(plan["door"])
    top, left = (random.randint(0, side - SIDE) for side in labels.shape)
    window = np.s_[top : top + SIDE, left : left + SIDE]
    light, answer = torch.from_numpy(picture[window]).permute(2, 0, 1) / 255, torch.from_numpy(labels[window])
    if random.random() < 0.5:
        light, answer = light.transpose(1, 2), answer.T
    for axis in random.sample([-1, -2], random.randint(0, 2)):
        light, answer = light.flip(axis), answer.flip(axis)
    if random.random() < 0.1:
        light = light.mean(0, keepdim=True).expand(3, -1, -1)
    if random.random() < 0.15:
        light = light[torch.randperm(3)]
    if random.random() < 0.25:
        light = random.uniform(0.75, 1) - (1 - light) * random.uniform(0.45, 1)
    if random.random() < 0.04:
        light = 1 - light * (0.5 + torch.rand(3, 1, 1) / 2)
    return 1 - light.clamp(0, 1), answer, door


def batch(paths: list[Path]) -> tuple[Tensor, Tensor, Tensor]:
    pictures, answers, doors = zip(*map(crop, paths), strict=True)
    # The four pixels of each cell, one after another, as the network gives them.
    answer = functional.pixel_unshuffle(torch.stack(answers)[:, None], 2).permute(0, 2, 3, 1).long()
    return torch.stack(pictures), answer.contiguous(), (torch.tensor(doors).clamp_min(1) / USUAL_DOOR).log()


@torch.compile
def losses(network: Network, pictures: Tensor, answer: Tensor, doors: Tensor) -> tuple[Tensor, Tensor]:
    with torch.autocast("cpu", torch.bfloat16):
        scores, widths = network(pictures)
    scores = scores.permute(0, 2, 3, 1).reshape(-1, 5).T.contiguous()
    labelling = functional.cross_entropy(scores[None], answer.reshape(1, -1), CLASS_WEIGHTS)
    built = (answer[..., 0] > 0) * CLASS_WEIGHTS[answer[..., 0]] ** 2
    return labelling, ((widths - doors[:, None, None]).abs() * built).sum() / (built.sum() + 1)


def orthogonal(matrix: Tensor) -> Tensor:
    """Near the closest orthogonal matrix, by Newton and Schulz's iteration."""
    x = (matrix / (matrix.norm() + 1e-7)).bfloat16()
    for _ in range(5):
        square = x @ x.T
        x = 3.4445 * x + (-4.775 * square + 2.0315 * square @ square) @ x
    return x.float()


def main(folder: Path, steps: int, out: Path, start: Path | None) -> None:
    random.seed(steps)
    torch.manual_seed(0)
    network = Network().to(memory_format=torch.channels_last)
    if start:
        network.load_state_dict(torch.load(start))
    # Orthogonal steps (Muon) for the convolutions need far fewer of them than Adam's do.
    kernels = {layer.convolution.weight: torch.zeros_like(layer.convolution.weight) for layer in network.layers}
    adam = torch.optim.Adam([it for it in network.parameters() if it not in kernels], RATE, (0.9, 0.98))
    # What is kept is the mean of the last few hundred steps, which has less of their noise.
    mean = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(0.98), use_buffers=True)
    recent = torch.zeros(2)
    for step in range(steps):
        if step % 100 == 0:
            paths = sorted(folder.glob("*.npz"), key=lambda path: int(path.stem))[:-1]
        rate = RATE * min((step + 1) / 60, 1, 0.01 + 1.4 * (1 - step / steps))
        labelling, width = losses(network, *batch(random.choices(paths, k=BATCH)))
        network.zero_grad()
        (labelling + 0.08 * width).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        adam.param_groups[0]["lr"] = rate
        adam.step()
        with torch.no_grad():
            for weights, momentum in kernels.items():
                ahead = weights.grad.lerp(momentum.lerp_(weights.grad, 0.07), 0.93).flatten(1)
                change = orthogonal(ahead).view(weights.shape) * 0.2 * math.sqrt(max(ahead.shape))
                weights.mul_(1 - 0.1 * rate).sub_(change, alpha=rate)
        if step % 4 == 3:
            mean.update_parameters(network)
        recent += torch.stack([labelling, width]).detach() / 200
        if step % 200 == 199:
            print(f"step {step + 1}: labels {recent[0]:.4f}, door width {recent[1]:.3f}", flush=True)
            recent.zero_()
            torch.save(mean.module.state_dict(), out.with_suffix(".pt"))
            mean.module.write(out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]), Path(sys.argv[4]) if sys.argv[4:] else None)
