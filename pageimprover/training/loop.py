"""Trains a network, resuming from its checkpoint when there is one."""

from collections.abc import Callable, Collection
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn
from tqdm import tqdm

from pageimprover.drafts import whole_or_not_at_all
from pageimprover.errors import PageImproverError
from pageimprover.training.batches import Steps, batches

CHECKPOINT_EVERY = {"cpu": 100, "cuda": 2000}


def train(
    network: nn.Module,
    pretrained: Collection[nn.Module],
    loss_of: Callable[[Tensor, Tensor], Tensor],
    steps: Steps,
    checkpoint: Path,
    device: torch.device,
) -> None:
    """The `pretrained` parts of the network learn at the recipe's slower rate."""
    recipe = steps.recipe
    torch.backends.cudnn.benchmark = True
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    slow = {id(weight) for part in pretrained for weight in part.parameters()}
    groups = [
        {"params": [weight for weight in network.parameters() if (id(weight) in slow) == is_slow]}
        for is_slow in (True, False)
    ]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, [recipe.trunk_rate, recipe.decoder_rate], recipe.steps, pct_start=0.06
    )
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        if saved["recipe"] != asdict(recipe):
            raise PageImproverError(
                f"{checkpoint} was made with {saved['recipe']}. "
                "Use the same settings to resume it, or another folder to start again."
            )
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])

    # bfloat16 is three times as fast where the processor has it, and far slower where it has not.
    has_bfloat16 = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
    done, losses = schedule.last_epoch, []
    progress = tqdm(batches(steps, done, device), "Training", recipe.steps, initial=done)
    for step, (tiles, labels) in enumerate(progress, done + 1):
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16):
            logits = network(tiles)
        loss = loss_of(logits, labels)
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        losses.append(loss.detach())
        if step % CHECKPOINT_EVERY[device.type] == 0 or step == recipe.steps:
            mean_loss, losses = torch.stack(losses).mean(), []
            if not mean_loss.isfinite():
                raise PageImproverError("The training has diverged. Try another seed.")
            progress.set_postfix(loss=f"{mean_loss:.4f}")
            state = {
                "recipe": asdict(recipe),
                "network": network.state_dict(),
                "optimiser": optimiser.state_dict(),
                "schedule": schedule.state_dict(),
            }
            with whole_or_not_at_all(checkpoint) as draft:
                torch.save(state, draft)
    network.cpu().eval()
