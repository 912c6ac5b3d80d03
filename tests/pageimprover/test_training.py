import itertools
import json

import pytest
import torch
from safetensors.torch import save_file

from pageimprover import model, photographs
from pageimprover.network.trunk import Trunk
from pageimprover.training import export, loop
from pageimprover.training.batches import Recipe, batches
from pageimprover.training.examples import Examples
from pageimprover.training.run import train_model


def test_interrupted_training_resumes_to_the_same_usable_model(
    folder, labels, tmp_path, monkeypatch
):
    (folder / "labels.json").write_text(json.dumps(labels))
    start = tmp_path / "start.safetensors"
    save_file(Trunk().state_dict(), start)
    monkeypatch.setitem(loop.CHECKPOINT_EVERY, "cpu", 2)
    monkeypatch.setattr(export, "RANGE_BATCHES", 1)
    examples, recipe = Examples.load(folder, folder), Recipe(4, new_examples=2)
    train_model(examples, tmp_path / "whole", recipe, start)
    firsts = []

    def batches_that_stop(steps, first, device):
        firsts.append(first)
        yield from itertools.islice(batches(steps, first, device), 3)
        if not first:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "batches", batches_that_stop)
    with pytest.raises(KeyboardInterrupt):
        train_model(examples, tmp_path / "out", recipe, start)
    int8, _ = train_model(examples, tmp_path / "out", recipe, start)

    assert firsts == [0, 2]
    unbroken, resumed = (
        torch.load(tmp_path / name / "checkpoint.pt")["network"] for name in ("whole", "out")
    )
    torch.testing.assert_close(resumed, unbroken)
    assert model.load(int8).predict(photographs.read(folder / "3.jpg")).sides
