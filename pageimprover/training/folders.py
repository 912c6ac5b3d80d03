"""Fine-tuning on folders of labelled photographs, with no database."""

import json
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from pageimprover import installed, model, pipeline
from pageimprover.checksums import sha256_of
from pageimprover.drafts import whole_or_not_at_all
from pageimprover.errors import PageImproverError
from pageimprover.evaluating.trials import LabelledBook
from pageimprover.training import tuning
from pageimprover.training.splits import ROUNDS, seal


def split(books: Sequence[LabelledBook]) -> tuple[list[LabelledBook], list[LabelledBook]]:
    """Those to train on, and the sealed ones. A book is known by its first photograph's bytes."""
    record = installed.home() / "sealed-books.json"
    known = json.loads(record.read_bytes()) if record.exists() else {}
    named = {
        sha256_of(pipeline.locate(next(iter(b.files.values())))[0]): b for b in books if b.labels
    }
    sealed = seal(known, list(named))
    record.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    record.write_text(json.dumps(known | sealed))
    return [b for key, b in named.items() if not sealed[key]], [
        b for key, b in named.items() if sealed[key]
    ]


def tune(books: Sequence[LabelledBook], base: Path, out: Path, device: str) -> None:
    if not books:
        raise PageImproverError("Every one of these books is sealed, or has no labels. Add others.")
    geometry = model.load(base, device)
    spreads = [list(book.labels.items()) for book in books]
    run = json.dumps(
        [
            geometry.digest,
            [
                [str(path), {s: c.tolist() for s, c in o.items()}]
                for book in spreads
                for path, o in book
            ],
        ]
    )
    rounds = out / f"rounds-{sha256_of(run)[:16]}"
    rounds.mkdir(parents=True, exist_ok=True)
    decoder = geometry.decoder
    for done in tqdm(range(ROUNDS), "Training", disable=None):
        if not (path := rounds / f"{done + 1}.onnx").exists():
            tuned = tuning.tune_round(
                geometry, decoder, spreads, lambda s: (pipeline.look_at(geometry, s[0]), s[1]), done
            )
            with whole_or_not_at_all(path) as draft:
                draft.write_bytes(tuned.graph)
        decoder = geometry.decoder_from(path.read_bytes())
    tuning.write_model(base, decoder.graph, {"books": [book.name for book in books]}, out)
