"""Vannson's U-Net in PyTorch."""

import torch
from torch import Tensor, nn
from torch.nn import functional


class Vannson(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        widths = [7, 32, 43, 57, 76, 101, 101]
        steps = [(202, 101, 101), (177, 76, 76), (133, 57, 57), (100, 43, 43), (75, 32, 3)]
        self.encoder = nn.ModuleList(layer(widths[k], widths[k + 1]) for k in range(6))
        self.decoder = nn.ModuleList(nn.Sequential(layer(a, b), layer(b, c)) for a, b, c in steps)

    def forward(self, image: Tensor) -> Tensor:
        skips = [self.encoder[0](image.half())]
        for step in self.encoder[1:]:
            skips.append(step(functional.max_pool2d(skips[-1], 2)))
        features: Tensor = skips.pop()
        for step in self.decoder:
            features = step(torch.cat([functional.interpolate(features, scale_factor=2), skips.pop()], 1))
        return features.float()


def layer(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.ReLU())
