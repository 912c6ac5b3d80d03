"""Stand-ins with the published architectures. They need the `published` extra."""

import json
import re

import cv2
import numpy as np
import pytest
import torch

from tests.helpers import command

CODE = """
import torch
from transformers import MPNetConfig, MPNetModel, PreTrainedModel
from transformers.modeling_outputs import SequenceClassifierOutput

class Settings(MPNetConfig):
    model_type = "peritext"

class Classifier(PreTrainedModel):
    config_class = Settings

    def __init__(self, config):
        super().__init__(config)
        self.encoder, self.places = MPNetModel(config), torch.nn.Linear(14, 3)
        self.words = torch.nn.Linear(config.hidden_size, 3)
        self.post_init()

    def forward(self, input_ids, attention_mask, extra_features):
        assert input_ids.shape[1] == 256
        first = self.encoder(input_ids, attention_mask).last_hidden_state[:, 0]
        return SequenceClassifierOutput(logits=self.words(first) / 99 + self.places(extra_features))
"""


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGEIMPROVER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("HF_MODULES_CACHE", str(tmp_path / "modules"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def test_code_runs_only_when_it_is_pinned_and_agreed_to(tmp_path):
    (tmp_path / "config.json").write_text("{}")
    assert "--revision" in command("fetch", "matter", "--revision", "main").stderr
    assert (
        "--agree-to-code" in command("fetch", "matter", tmp_path, "--agree-to-code", "yes").stderr
    )
    (tmp_path / "1.txt").write_text("A page")
    assert "Nobody has agreed" in command("matter", tmp_path, "--model", tmp_path).stderr


@pytest.mark.published
def test_the_orientation_model_runs_as_its_card_says(tmp_path):
    from PIL import Image
    from torchvision import models, transforms

    torch.manual_seed(0)
    network = models.efficientnet_v2_m(weights=None)
    network.classifier = torch.nn.Sequential(torch.nn.Dropout(0.3), torch.nn.Linear(1280, 4))
    cv2.imwrite(
        image := tmp_path / "a.png",
        cv2.resize(np.random.default_rng(0).integers(0, 255, (6, 4, 3), np.uint8), (300, 200)),
    )
    boxed = transforms.CenterCrop(480)(transforms.Resize((512, 512))(Image.open(image)))
    shown = transforms.Normalize([0.485, 0.456, 0.406], [0.229, 0.224, 0.225])(
        transforms.ToTensor()(boxed)
    )[None]
    with torch.no_grad():
        # Its batch norms learn this picture, so that the answer depends on the pixels.
        for module in network.modules():
            module.momentum = 1.0
        network(shown)
        network.classifier[1].bias[2] = 1
        wanted = network.eval()(shown).softmax(1).max().item()
    (tmp_path / "weights").mkdir()
    torch.save(network.state_dict(), tmp_path / "weights/weights.pth")
    assert command("fetch", "orientation", tmp_path).exit_code == 0
    (line,) = command("orient", image).lines
    assert (line["correction"], line["confidence"]) == ("upright", pytest.approx(wanted, abs=1e-3))


@pytest.mark.published
def test_the_page_classifier_runs_as_its_card_says(tmp_path):
    from safetensors.torch import save_file
    from transformers import MPNetConfig, MPNetModel, MPNetTokenizer

    (folder := tmp_path / "model").mkdir()
    (folder / "peritext.py").write_text(CODE)
    words = ["<s>", "<pad>", "</s>", "[UNK]", "<mask>", "page"]
    (folder / "vocab.txt").write_text("\n".join(words))
    MPNetTokenizer.from_pretrained(folder).save_pretrained(folder)
    config = MPNetConfig(vocab_size=9, hidden_size=24, num_hidden_layers=1, intermediate_size=24)
    classes = {"AutoConfig": "peritext.Settings", "AutoModel": "peritext.Classifier"}
    settings = {
        "model_type": "peritext",
        "auto_map": classes,
        "id2label": {0: "Core", 1: "Back", 2: "Front"},
    }
    (folder / "config.json").write_text(json.dumps(config.to_dict() | settings))
    places = torch.zeros(3, 14)
    places[2, 4], places[1, 12] = 20, -20
    own = {
        "places.weight": places,
        "places.bias": torch.tensor([0.0, 10, -10]),
        "words.weight": torch.ones(3, 24),
        "words.bias": torch.zeros(3),
    }
    save_file(
        {f"encoder.{k}": v for k, v in MPNetModel(config).state_dict().items()} | own,
        folder / "model.safetensors",
    )

    digest = re.search(r"--agree-to-code (\w+)", command("fetch", "matter", folder).stderr)[1]
    assert command("fetch", "matter", folder, "--agree-to-code", digest).exit_code == 0
    for number in range(20):
        (tmp_path / f"{number}.txt").write_text("" if number == 9 else "page")
    assert (
        "".join(line["label"][0] for line in command("matter", tmp_path).lines)
        == "ff" + "c" * 16 + "bb"
    )
