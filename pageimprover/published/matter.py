"""The Peritext MPNet page classifier, run as its card says. Its folder holds code."""

import functools
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from pageimprover.arrays import Array
from pageimprover.checksums import sha256_of
from pageimprover.errors import ModelContractError
from pageimprover.matter.features import positional_features
from pageimprover.matter.parts import PARTS
from pageimprover.published.extra import need

REPOSITORY = "alucic2/peritext-mpnet-page-classifier"
AGREED_FILE = "agreed-code.txt"
TOKENS, PAGES_AT_ONCE = 256, 8


def code_digest(folder: Path) -> str:
    """Of the code, and of the settings that say which code is run."""
    files = sorted(path for path in folder.iterdir() if path.suffix in (".py", ".json"))
    return sha256_of("".join(path.name + sha256_of(path) for path in files))


@functools.lru_cache(maxsize=1)
def load(folder: Path) -> Callable[[Sequence[str]], Array]:
    agreed = folder / AGREED_FILE
    if not agreed.exists() or agreed.read_text() != code_digest(folder):
        raise ModelContractError(
            f"Nobody has agreed to run the code in {folder}. Use `pageimprover fetch matter`."
        )
    if any(
        b"--" in line
        for path in folder.glob("*config.json")
        for line in path.read_bytes().splitlines()
        if b"Auto" in line
    ):
        raise ModelContractError(
            f"{folder} names code in another repository, which cannot be pinned."
        )
    transformers, torch = need("transformers"), need("torch")
    tokenizer = transformers.AutoTokenizer.from_pretrained(
        folder, local_files_only=True, trust_remote_code=True
    )
    model = transformers.AutoModel.from_pretrained(
        folder, local_files_only=True, trust_remote_code=True
    ).eval()
    index_of = {label.casefold(): int(index) for index, label in model.config.id2label.items()}
    if set(index_of) != set(PARTS):
        raise ModelContractError(
            f"The model in {folder} has the labels {list(index_of)}, not {list(PARTS)}."
        )

    def score(texts: Sequence[str]) -> Array:
        scores, places = (
            np.zeros((len(texts), 5)),
            torch.from_numpy(positional_features(len(texts))),
        )
        # Its card drops empty pages, so they take the part of those around them.
        printed = [index for index, text in enumerate(texts) if text.strip()]
        for start in range(0, len(printed), PAGES_AT_ONCE):
            some = printed[start : start + PAGES_AT_ONCE]
            encoded = tokenizer(
                [texts[index] for index in some],
                return_tensors="pt",
                truncation=True,
                max_length=TOKENS,
                padding="max_length",
            )
            with torch.inference_mode():
                found = model(
                    input_ids=encoded["input_ids"],
                    attention_mask=encoded["attention_mask"],
                    extra_features=places[some],
                )
            scores[some, :3] = found.logits.log_softmax(-1)[
                :, [index_of[part] for part in PARTS]
            ].numpy()
        return scores

    return score
