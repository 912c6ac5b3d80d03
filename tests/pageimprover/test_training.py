import json

import pytest
import torch
from safetensors.torch import save_file

from pageimprover import model, photographs
from pageimprover.network.trunk import Trunk
from pageimprover.training import export, loop
from pageimprover.training.examples import Examples
from pageimprover.training.run import train_model


def test_interrupted_training_resumes_to_the_same_usable_model(
    folder, labels, tmp_path, monkeypatch
):
    (folder / "labels.json").write_text(json.dumps(labels))
    start = tmp_path / "start.safetensors"
    save_file(Trunk().state_dict(), start)
    monkeypatch.setattr(loop, "CHECKPOINT_EVERY", 2)
    monkeypatch.setattr(export, "RANGE_BATCHES", 1)
    recipe, draw, drawn = loop.Recipe(steps=4, batch_size=2), loop.draw_batch, []
    unbroken = loop.train(Examples.load(folder, folder), recipe, start, tmp_path / "whole.pt")

    def draw_or_stop(examples, recipe, step):
        drawn.append(step)
        if drawn == [0, 1, 2, 3]:
            raise KeyboardInterrupt
        return draw(examples, recipe, step)

    monkeypatch.setattr(loop, "draw_batch", draw_or_stop)
    with pytest.raises(KeyboardInterrupt):
        train_model(folder, folder, tmp_path / "out", recipe, start)
    int8, _ = train_model(folder, folder, tmp_path / "out", recipe, start)

    assert drawn == [0, 1, 2, 3, 2, 3]
    resumed = torch.load(tmp_path / "out" / "checkpoint.pt")["network"]
    torch.testing.assert_close(resumed, unbroken.state_dict())
    assert model.load(int8).predict(photographs.read(folder / "3.jpg")).sides
