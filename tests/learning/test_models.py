import hashlib
import json
import math
import warnings

import numpy as np
import pytest
import torch

from books.folders import add_folder
from geometry.in_force import in_force
from harness.photographs import in_house_style, write_book, write_finished
from learning import steps
from pageimprover import model, photographs
from pageimprover.crops import Rectangle, passes
from pageimprover.training import folders, tuning
from pageimprover.training.splits import seal
from pageimprover_site.processing import work_off
from tests.helpers import accept_all, command


@pytest.fixture(autouse=True)
def in_this_database(db, monkeypatch, settings, tmp_path):
    monkeypatch.setattr("pageimprover_site.startup.open_installation", lambda: None)
    settings.HOME = tmp_path


def add(title, folder, collection):
    return work_off(
        add_folder(title, {p.name: p for p in folder.glob("*.jpg")}, [], "ltr", collection)
    )


def pass_rate(book, labels):
    return np.mean([
        passes(Rectangle.fit(labels[each.spread.name][side]), each.crop(side))
        for each in in_force(book.spreads.filter(position__gt=1))
        for side in ("left", "right")
    ])  # fmt: skip


def test_a_sealed_book_stays_sealed_as_others_come():
    first = seal({}, list("ab"))
    later = seal(first, list("xyzabuvw"))
    assert (first, later["a"], later["b"], sum(later.values())) == (
        {"a": False, "b": True},
        False,
        True,
        2,
    )


def test_recover_train_compare_and_activate(collection, tmp_path, monkeypatch):
    for module in (steps, tuning):
        monkeypatch.setattr(module, "ROUNDS", 3)
    monkeypatch.setattr("calibration.steps.queue_due", lambda book: False)
    for name, spreads in {"a": 5, "b": 3, "c": 4}.items():
        labels = in_house_style(write_book(tmp_path / name, spreads))
        write_finished(
            tmp_path / name, labels, tmp_path / f"{name}-finished", np.random.default_rng(0)
        )
        if name != "c":
            command(
                "recover",
                tmp_path / name,
                tmp_path / f"{name}-finished",
                "--out",
                tmp_path / f"{name}.json",
                "--add",
                name,
                "--direction",
                "ltr",
                "--collection",
                collection,
            )
    in_progress = add("Begun before", tmp_path / "c", collection)

    trained = command("train", "--collection", collection)
    assert trained.stdout.startswith("b: pass@80 0.00 -> ")
    assert "HARMED" not in trained.stdout
    digest = trained.stdout.split()[-1]
    command("model", "activate", digest[:10], "--collection", collection)
    assert [line["active_for"] for line in command("model").lines] == [[], [collection.name]]
    later = add("Begun after", tmp_path / "c", collection)
    assert pass_rate(later, labels) >= pass_rate(in_progress, labels) + 0.5
    assert set(later.spreads.values_list("proposal__model_digest", flat=True)) == {digest}

    in_progress.spreads.last().proposal.delete()
    work_off(in_progress)
    assert set(in_progress.spreads.values_list("proposal__model_digest", flat=True)) == {
        model.load().digest
    }
    assert (
        "HARMED"
        in command(
            "model",
            "compare",
            command("model", "add", model.BUILT_IN).stdout.strip(),
            "--collection",
            collection,
        ).stdout
    )
    assert command("model", "back", "--collection", collection).stdout == "built-in\n"


def test_tuning_on_folders_keeps_a_book_sealed_and_resumes(tmp_path, monkeypatch):
    monkeypatch.setenv("PAGEIMPROVER_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(folders, "ROUNDS", 1)
    for name in "ab":
        labels = in_house_style(write_book(book := tmp_path / "books" / name, 2))
        (book / "labels.json").write_text(json.dumps(labels))
    first = book / next(iter(labels))
    first.write_bytes(first.read_bytes() + b"another book")
    arguments = ("train", "--labels", tmp_path / "books", "--out", tmp_path / "tuned")
    assert "b: pass@80" in command(*arguments).stderr
    digest = model.load(tmp_path / "tuned").digest
    assert digest != model.load().digest
    assert json.loads((tmp_path / "tuned/contract.json").read_text())["books"] == ["a"]
    monkeypatch.setattr(tuning, "tune_round", None)
    assert command(*arguments).exit_code == 0


class StandIn(torch.nn.Module):
    def __init__(self, numbers):
        super().__init__()
        self.numbers = torch.tensor(numbers, dtype=torch.float32)

    def forward(self, tiles):
        return self.numbers[None] + 0 * tiles.reshape(3, 704, 704).sum()


def scripted(path, numbers):
    with warnings.catch_warnings(action="ignore"):
        torch.jit.trace(StandIn(numbers), torch.zeros(1, 3, 704, 704)).save(path)
    return hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_torchscript_model_is_checked_scored_and_calibrated_by_offset(
    folder, labels, collection, supervisor, tmp_path
):
    (folder / "labels.json").write_text(json.dumps(labels))
    size = photographs.read(folder / "5.jpg").size
    crops = [Rectangle.fit(np.array(labels["5.jpg"][side]) / size) for side in ("left", "right")]
    one_pass = [
        [c.centre_x, c.centre_y, math.log(c.width), math.log(c.height), 0, 1] for c in crops
    ]
    fetch = ("fetch", "model", path := tmp_path / "ibteda.pt", "--labels", folder)

    assert "finds no pages" in command(*fetch, "--sha256", scripted(path, [7.0] * 24)).stderr
    assert "24 numbers" in command(*fetch, "--sha256", scripted(path, [0.5] * 8)).stderr
    digest = scripted(path, np.ravel(one_pass * 2).tolist())
    assert "It was not loaded" in command(*fetch).stderr
    assert command(*fetch, "--sha256", digest).lines[0]["reading"]["sides_first"] is False

    command("model", "activate", "ibteda.pt", "--collection", collection)
    book = add("Diwan", folder, collection)
    accept_all(supervisor, book)
    assert (work_off(book).calibration.model_digest, book.calibration.lesson["trust"]) == (
        digest,
        0,
    )
