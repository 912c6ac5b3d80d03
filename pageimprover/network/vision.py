"""DINOv2-small, with the parameter names of its checkpoint."""

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH, HEADS, PATCH, LEARNED_GRID = 384, 6, 14, 37


class Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.norm1, self.norm2 = nn.LayerNorm(WIDTH, 1e-6), nn.LayerNorm(WIDTH, 1e-6)
        self.query, self.key, self.value, self.dense = (nn.Linear(WIDTH, WIDTH) for _ in range(4))
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)
        self.scale1, self.scale2 = (nn.Parameter(torch.ones(WIDTH)) for _ in range(2))

    def forward(self, x: Tensor) -> Tensor:
        normal = self.norm1(x)
        query, key, value = (
            part(normal).reshape(1, -1, HEADS, WIDTH // HEADS).transpose(1, 2)
            for part in (self.query, self.key, self.value)
        )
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
        self.load_state_dict(state)
        places = checkpoint["embeddings.position_embeddings"]
        self.first = checkpoint["embeddings.cls_token"] + places[:, :1]
        grid = places[:, 1:].reshape(1, LEARNED_GRID, LEARNED_GRID, WIDTH).permute(0, 3, 1, 2)
        self.places = functional.interpolate(grid, (20, 20), mode="bicubic")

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
