"""Trains the geometry network, resuming from its checkpoint when there is one."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from tqdm import tqdm

from pageimprover.errors import PageImproverError
from pageimprover.network.decoder import Decoder, edge_weights, mask_loss
from pageimprover.network.trunk import Trunk
from pageimprover.parallel import core_count
from pageimprover.training.examples import Examples

CHECKPOINT_EVERY = 100


@dataclass(frozen=True)
class Recipe:
    steps: int
    seed: int = 0
    batch_size: int = 8
    trunk_rate: float = 6e-4
    decoder_rate: float = 2e-3


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.trunk = Trunk()
        self.decoder = Decoder()

    def forward(self, tiles: Tensor) -> Tensor:
        return self.decoder(*self.trunk(tiles))


def draw_batch(examples: Examples, recipe: Recipe, step: int) -> tuple[Tensor, Tensor]:
    """Seeded by the step, so that a resumed run sees what an unbroken one would have."""
    rngs = (np.random.default_rng([recipe.seed, step, index]) for index in range(recipe.batch_size))
    with ThreadPoolExecutor(core_count()) as pool:
        tiles, masks = zip(*pool.map(examples.draw, rngs), strict=True)
    return torch.from_numpy(np.stack(tiles)), torch.from_numpy(np.stack(masks))


def train(examples: Examples, recipe: Recipe, imagenet: Path, checkpoint: Path) -> Network:
    torch.manual_seed(recipe.seed)
    network = Network()
    network.trunk.load_imagenet(load_file(imagenet))
    network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    groups = [{"params": part.parameters()} for part in (network.trunk, network.decoder)]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.02, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [recipe.trunk_rate, recipe.decoder_rate], recipe.steps, pct_start=0.06
    )
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        if saved["recipe"] != asdict(recipe):
            raise PageImproverError(
                f"{checkpoint} was made with {saved['recipe']}. "
                "Use the same settings to resume it, or another folder to start again."
            )
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])

    # bfloat16 is three times as fast where the processor has it, and far slower where it has not.
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    done, mean_loss = schedule.last_epoch, None
    progress = tqdm(range(done, recipe.steps), "Training", recipe.steps, initial=done)
    for step in progress:
        tiles, masks = draw_batch(examples, recipe, step)
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
            logits = network(tiles)
        loss = mask_loss(logits, masks, edge_weights(masks))
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, error_if_nonfinite=True)
        optimiser.step()
        schedule.step()
        mean_loss = 0.98 * (mean_loss or loss.item()) + 0.02 * loss.item()
        progress.set_postfix(loss=f"{mean_loss:.4f}", refresh=False)
        if (step + 1) % CHECKPOINT_EVERY == 0 or step + 1 == recipe.steps:
            state = {
                "recipe": asdict(recipe),
                "network": network.state_dict(),
                "optimiser": optimiser.state_dict(),
                "schedule": schedule.state_dict(),
            }
            unfinished = checkpoint.with_suffix(".partial")
            torch.save(state, unfinished)
            unfinished.replace(checkpoint)
    return network.eval()
