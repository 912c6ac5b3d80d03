"""The studio's Celery broker: a folder of messages, so that it needs no Redis."""

import time
import uuid
from pathlib import Path
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps

from pageimprover.drafts import whole_or_not_at_all


class FolderChannel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # Kombu writes in place, and a worker that reads half a message stops.
        message = Path(self.data_folder_out, f"{time.time_ns()}_{uuid.uuid4()}.{queue}.msg")
        with whole_or_not_at_all(message) as draft:
            draft.write_text(dumps(payload))


class FolderTransport(filesystem.Transport):
    Channel = FolderChannel
