"""DINOv2-small, made ready for int8."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, PATCH, LEARNED_GRID = 384, 6, 14, 37


class Evened(nn.Linear):
    """Can shift the scale of its largest inputs into its weights, so that int8 loses less."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__(inputs, outputs)
        self.shrink, self.largest = torch.ones(inputs), torch.zeros(inputs)

    def forward(self, x: Tensor) -> Tensor:
        if self.training:
            self.largest += x[0].abs().amax(0)
        return super().forward(x * self.shrink)

    def even_out(self) -> None:
        scale = (self.largest.clamp(min=1e-3) / self.weight.abs().amax(0).clamp(min=1e-3)).sqrt()
        self.weight.data, self.shrink = self.weight.data * scale, 1 / scale


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.qkv, self.dense = Evened(WIDTH, 3 * WIDTH), Evened(WIDTH, WIDTH)
        self.fc1, self.fc2 = Evened(WIDTH, 4 * WIDTH), Evened(4 * WIDTH, WIDTH)
        self.scale1, self.scale2 = (nn.Parameter(torch.ones(WIDTH)) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        parts = self.qkv(self.norm1(x)).reshape(1, -1, 3 * HEADS, WIDTH // HEADS).transpose(1, 2)
        query, key, value = parts.split(HEADS, 1)
        attended = functional.scaled_dot_product_attention(query, key, value)
        x = x + self.scale1 * self.dense(attended.transpose(1, 2).reshape(1, -1, WIDTH))
        return x + self.scale2 * self.fc2(functional.gelu(self.fc1(self.norm2(x))))


class Vision(nn.Module):
    """From one 8-bit BGR picture, in whole patches, to the tokens after each of `depths` layers."""

    def __init__(self, checkpoint: dict[str, Tensor], depths: tuple[int, ...]) -> None:
        super().__init__()
        self.depths, self.layers = depths, nn.ModuleList(Layer() for _ in range(max(depths)))
        self.patches = nn.Linear(3 * PATCH * PATCH, WIDTH)
        spread, mean = torch.tensor([[0.229, 0.224, 0.225], [0.485, 0.456, 0.406]]) * 255
        kernel = checkpoint["embeddings.patch_embeddings.projection.weight"] / spread.view(3, 1, 1)
        shift = (kernel * mean.view(3, 1, 1)).sum((1, 2, 3))
        state = {
            "patches.weight": kernel.flip(1).permute(0, 2, 3, 1).flatten(1),
            "patches.bias": checkpoint["embeddings.patch_embeddings.projection.bias"] - shift,
        }
        for name, value in checkpoint.items():
            if name.startswith("encoder.layer.") and int(name.split(".")[2]) < max(depths):
                *_, index = name.split(".")[:3]
                last = ".".join(name.split(".")[-2:])
                state[f"layers.{index}.{last.removeprefix('layer_').removesuffix('.lambda1')}"] = (
                    value
                )
        for name in [name for name in state if ".query." in name]:
            parts = [state.pop(name.replace("query", part)) for part in ("query", "key", "value")]
            state[name.replace("query", "qkv")] = torch.cat(parts)
        self.load_state_dict(state)
        places = checkpoint["embeddings.position_embeddings"]
        self.first = checkpoint["embeddings.cls_token"] + places[:, :1]
        grid = places[:, 1:].reshape(1, LEARNED_GRID, LEARNED_GRID, WIDTH).permute(0, 3, 1, 2)
        # Rounded, they compress to half the size.
        self.places = grid.bfloat16().float()

    @torch.no_grad()
    def even_out(self, typical: Iterable[Tensor]) -> None:
        self.train()
        for patches in typical:
            self(patches)
        for module in self.eval().modules():
            if isinstance(module, Evened):
                module.even_out()

    def forward(self, patches: Tensor) -> list[Tensor]:
        """`patches` is rows x columns x the values of one patch."""
        places = functional.interpolate(self.places, patches.shape[:2], mode="bilinear")
        x = self.patches(patches.float()) + places[0].permute(1, 2, 0)
        x, found = torch.cat([self.first, x.reshape(1, -1, WIDTH)], 1), []
        for depth, layer in enumerate(self.layers, 1):
            x = layer(x)
            if depth in self.depths:
                found.append(functional.layer_norm(x[0], (WIDTH,)))
        return found
