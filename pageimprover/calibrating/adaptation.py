"""Trains the decoder on one book's picks. The trunk runs once, and is left as it is."""

from collections.abc import Sequence

import numpy as np
import onnx
import torch
from onnx import numpy_helper

from pageimprover.arrays import Array, Outlines
from pageimprover.model import GeometryModel
from pageimprover.network.decoder import Decoder, edge_weights, mask_loss
from pageimprover.network.jitter import flip, jitter
from pageimprover.network.tile import draw_masks, make_tile
from pageimprover.parallel import map_in_order
from pageimprover.photographs import Photograph

VIEWS = 60
STEPS, BATCH_SIZE, PEAK_RATE = 60, 4, 2e-3
SEED = 0


def adapt_decoder(model: GeometryModel, picks: Sequence[tuple[Photograph, Outlines]]) -> bytes:
    """The adapted decoder, as an ONNX graph. The same picks always give the same one."""

    def view(index: int) -> list[Array]:
        copy, outlines = picks[index * len(picks) // VIEWS]
        rng = np.random.default_rng([SEED, index])
        pixels, outlines = jitter(copy.pixels, copy.shrink(outlines), 1.0, rng)
        if index % 2:
            pixels, outlines = flip(pixels, outlines)
        masks = draw_masks(outlines, pixels.shape[1::-1])
        return [masks[None], *model.run_trunk(make_tile(pixels)[None])]

    views = [list(map(torch.from_numpy, arrays)) for arrays in map_in_order(view, range(VIEWS))]
    graph = onnx.load_from_string(model.decoder.graph)
    decoder = Decoder()
    decoder.load_state_dict(
        {
            stored.name: torch.tensor(numpy_helper.to_array(stored))
            for stored in graph.graph.initializer
        }
    )
    _fit(decoder, views)
    learned = decoder.state_dict()
    for stored in graph.graph.initializer:
        stored.CopyFrom(numpy_helper.from_array(learned[stored.name].numpy(), stored.name))
    return graph.SerializeToString()


def _fit(decoder: Decoder, views: list[list[torch.Tensor]]) -> None:
    optimiser = torch.optim.Adam(decoder.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, PEAK_RATE, total_steps=STEPS)
    order = np.random.default_rng(SEED).permutation(STEPS * BATCH_SIZE) % len(views)
    for batch in order.reshape(STEPS, BATCH_SIZE):
        masks, *stages = map(torch.cat, zip(*(views[index] for index in batch), strict=True))
        loss = mask_loss(decoder(*stages), masks, edge_weights(masks))
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(decoder.parameters(), 1.0, error_if_nonfinite=True)
        optimiser.step()
        schedule.step()
