"""Checks each master against its checksum, and the database against the storage."""

from functools import partial

from django.core.files.storage import Storage, default_storage
from tqdm import tqdm

from books import storage
from books.models import Upload
from pageimprover.parallel import map_in_order
from upkeep import copying, tables
from upkeep.models import VERIFY, Run


def verify(repair_from: Storage | None = None) -> Run:
    names = sorted(tables.named_files())
    found = map_in_order(partial(copying.fault_in, default_storage), names)
    checked = tqdm(found, "Verifying", len(names), unit="file", disable=None)
    faults = {name: fault for name, fault in zip(names, checked, strict=True) if fault}
    # A file that was deleted on purpose in the meantime is no fault.
    faults = {name: faults[name] for name in sorted(faults.keys() & tables.named_files())}
    if repair_from:
        faults = {name: faults[name] for name in copying.copy(faults, repair_from, default_storage)}
    problems = [f"{name} {fault}.{_whose(name)}" for name, fault in faults.items()]
    return Run.objects.create(kind=VERIFY, files=len(names), problems=problems)


def strays() -> list[str]:
    """Masters that no book names, as an interrupted upload leaves. They are never deleted."""
    return sorted(set(storage.names_in("masters")) - tables.named_files())


def _whose(name: str) -> str:
    uploads = Upload.objects.filter(master__file=name).select_related("book")
    return "".join(f" It is {upload.name} in {upload.book}." for upload in uploads[:3])
