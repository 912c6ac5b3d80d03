"""Trains the decoder on one book's picks. The trunk runs once, and is left as it is."""

from collections.abc import Collection, Sequence

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from pageimprover.arrays import Outlines
from pageimprover.framing import View
from pageimprover.model import GeometryModel, MaskDecoder
from pageimprover.network.decoder import Decoder, edge_weights, mask_loss
from pageimprover.network.jitter import flip, jitter
from pageimprover.network.stored import initial_values
from pageimprover.parallel import map_in_order

VIEWS = 50
STEPS, TRIAL_STEPS, BATCH_SIZE, PEAK_RATE = 50, 20, 4, 1e-3


def adapt_decoders(
    model: GeometryModel,
    start: MaskDecoder,
    picks: Sequence[tuple[View, Outlines]],
    folds: Sequence[Collection[int]],
    rate: float = PEAK_RATE,
    seed: int = 0,
) -> list[MaskDecoder]:
    """One that has seen every pick, then a briefly trained one without each fold's picks.

    The same picks always give the same decoders, whatever the number of cores.
    """

    if not start.graph:
        return [start] * (1 + len(folds))

    def example(index: int) -> list[torch.Tensor]:
        view, outlines = picks[index * len(picks) // VIEWS]
        rng = np.random.default_rng([seed, index])
        pixels, outlines = jitter(view.pixels, view.shrink(outlines), 1.0, rng)
        if index % 2:
            pixels, outlines = flip(pixels, outlines)
        masks = torch.from_numpy(model.layout.draw_masks(outlines, pixels.shape[1::-1])[None])
        stages = map(torch.from_numpy, model.run_trunk(model.layout.make_tile(pixels)[None]))
        laid_out = (stage.contiguous(memory_format=torch.channels_last) for stage in stages)
        return [masks, edge_weights(masks), *laid_out]

    def adapt(left_out: Collection[int]) -> MaskDecoder:
        kept = [each for i, each in enumerate(examples) if i * len(picks) // VIEWS not in left_out]
        if not kept:
            return start
        graph, decoder = onnx.load_from_string(start.graph), Decoder(model.layout)
        decoder.load_state_dict(initial_values(graph))
        _fit(decoder, kept, TRIAL_STEPS if left_out else STEPS, rate)
        learned = decoder.state_dict()
        for stored in graph.graph.initializer:
            stored.CopyFrom(numpy_helper.from_array(learned[stored.name].numpy(), stored.name))
        return model.decoder_from(graph.SerializeToString())

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        examples = list(map_in_order(example, range(VIEWS)))
        return list(map_in_order(adapt, [(), *folds]))
    finally:
        torch.set_num_threads(threads)


def warm_up() -> None:
    """PyTorch takes seconds to load its optimisers, which a worker can spend before it is asked."""
    torch.optim.Adam([torch.zeros(1)])


def _fit(decoder: Decoder, examples: list[list[torch.Tensor]], steps: int, rate: float) -> None:
    optimiser = torch.optim.Adam(decoder.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps)
    order = np.random.default_rng(0).permutation(steps * BATCH_SIZE) % len(examples)
    for batch in order.reshape(steps, BATCH_SIZE):
        masks, weights, *stages = map(
            torch.cat, zip(*(examples[index] for index in batch), strict=True)
        )
        loss = mask_loss(decoder(*stages), masks, weights)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(decoder.parameters(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        schedule.step()
