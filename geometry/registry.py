"""Which model crops a book, and where a worker finds it."""

import io
import json
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from django.conf import settings

from books import storage
from books.models import Book
from geometry.activations import active_for
from geometry.models import BookModel, RegisteredModel
from pageimprover import model
from pageimprover.network import contract

MODEL_FILES = (
    contract.CONTRACT_FILE,
    contract.TRUNK_FILE,
    contract.DECODER_FILE,
    contract.SCRIPT_FILE,
)


def pin(book: Book) -> None:
    """Call it with the book locked, before its first photograph is proposed."""
    if not BookModel.objects.filter(book=book).exists():
        is_new = not book.spreads.filter(proposal__isnull=False).exists()
        BookModel.objects.create(book=book, model=active_for(book.collection) if is_new else None)


def model_for(book: Book) -> model.GeometryModel:
    return load(_pinned(book))


def digest_for(book: Book) -> str:
    registered = _pinned(book)
    return registered.digest if registered else load(None).digest


def load(registered: RegisteredModel | None) -> model.GeometryModel:
    return model.load(folder_of(registered), settings.DEVICE, trust_code=True)


def folder_of(registered: RegisteredModel | None) -> Path:
    if not registered:
        return model.BUILT_IN
    folder = settings.HOME / "models" / registered.digest
    if not folder.exists():
        folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            zipfile.ZipFile(io.BytesIO(storage.read(registered.file.name or ""))).extractall(
                draft := Path(scratch, "model")
            )
            # Another worker on this machine may have been quicker.
            with suppress(OSError):
                draft.rename(folder)
    return folder


def store(folder: Path, name: str, origin: str) -> RegisteredModel:
    """Checks a model folder and puts it in the storage. The row is not saved."""
    digest, packed = model.load(folder, trust_code=True).digest, io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in (folder / name for name in MODEL_FILES if (folder / name).exists()):
            archive.write(path, path.name)
    storage.write(file := f"models/{digest}.zip", packed.getvalue())
    promised = json.loads((folder / contract.CONTRACT_FILE).read_bytes())
    return RegisteredModel(
        digest=digest, name=name[:200], origin=origin, contract=promised, file=file
    )


def register(stored: RegisteredModel) -> RegisteredModel:
    RegisteredModel.objects.bulk_create([stored], ignore_conflicts=True)
    return RegisteredModel.objects.get(digest=stored.digest)


def _pinned(book: Book) -> RegisteredModel | None:
    pinned = BookModel.objects.filter(book=book).select_related("model").first()
    return pinned.model if pinned else None
