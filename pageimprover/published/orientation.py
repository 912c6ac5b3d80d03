"""The Institutional Data Initiative's orientation model, run as its card says."""

import functools
import pickle
from collections.abc import Callable
from pathlib import Path

import torch
from PIL import Image

from pageimprover.arrays import Array, Pixels
from pageimprover.errors import ModelContractError
from pageimprover.published.extra import need

REPOSITORY = "institutional/institutional-books-visual-elements-orientation"
THRESHOLD = 0.99


def architecture() -> torch.nn.Module:
    return need("torchvision").models.efficientnet_v2_m(num_classes=4).eval()


@functools.lru_cache(maxsize=1)
def load(path: Path) -> Callable[[Pixels], Array]:
    network, steps = architecture(), need("torchvision").transforms
    try:
        network.load_state_dict(torch.load(path, "cpu", weights_only=True))
    except (RuntimeError, TypeError, EOFError, pickle.UnpicklingError) as error:
        raise ModelContractError(
            f"{path} does not hold an EfficientNetV2-M with four classes."
        ) from error
    imagenet = steps.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])
    prepare = steps.Compose(
        [steps.Resize((512, 512)), steps.CenterCrop(480), steps.ToTensor(), imagenet]
    )

    @torch.inference_mode()
    def chances(pixels: Pixels) -> Array:
        return network(prepare(Image.fromarray(pixels[..., ::-1]))[None])[0].softmax(0).numpy()

    return chances
