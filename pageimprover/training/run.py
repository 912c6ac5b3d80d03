"""From folders of pictures to model folders that `model.load` accepts."""

from pathlib import Path

from pageimprover.errors import PageImproverError
from pageimprover.training.examples import Examples
from pageimprover.training.export import export
from pageimprover.training.loop import Recipe, train

IMAGENET_REPOSITORY = "timm/resnet34.a1_in1k"


def train_model(
    pages: Path, spreads: Path, out: Path, recipe: Recipe, imagenet: Path | None = None
) -> list[Path]:
    examples = Examples.load(pages, spreads)
    out.mkdir(parents=True, exist_ok=True)
    network = train(examples, recipe, imagenet or _download_imagenet(), out / "checkpoint.pt")
    return export(network, examples, recipe, out)


def _download_imagenet() -> Path:
    try:
        from huggingface_hub import hf_hub_download
    except ImportError as error:
        raise PageImproverError(
            "Install huggingface_hub to download the ImageNet weights, or pass them in --imagenet."
        ) from error
    return Path(hf_hub_download(IMAGENET_REPOSITORY, "model.safetensors"))
