"""The denoisers' U-Nets in PyTorch."""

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
        skips = [self.encoder[0](image.to(next(self.parameters()).dtype))]
        for step in self.encoder[1:]:
            skips.append(step(functional.max_pool2d(skips[-1], 2)))
        features: Tensor = skips.pop()
        for step in self.decoder:
            features = step(torch.cat([functional.interpolate(features, scale_factor=2), skips.pop()], 1))
        return features.float()


class Oidn(nn.Module):
    """Open Image Denoise's graph. The widths are the layers' outputs, in a list for each visit to a level."""

    def __init__(self, inputs: int, widths: list[list[int]]) -> None:
        super().__init__()
        skips, channels = [inputs, *(level[-1] for level in widths[:3])], inputs
        self.levels = nn.ModuleList()
        for number, level in enumerate(widths):
            first = channels + (skips.pop() if number > 4 else 0)
            self.levels.append(nn.Sequential(*map(layer, [first, *level[:-1]], level)))
            channels = level[-1]

    def forward(self, image: Tensor) -> Tensor:
        levels, skips = list(self.levels), [image]
        for level in levels[:4]:
            skips.append(functional.max_pool2d(level(skips[-1]), 2))
        features: Tensor = levels[4](skips.pop())
        for level in levels[5:]:
            features = level(torch.cat([functional.interpolate(features, scale_factor=2), skips.pop()], 1))
        return features


def layer(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Conv2d(inputs, outputs, 3, padding=1), nn.ReLU(inplace=True))
