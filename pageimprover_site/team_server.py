"""Gunicorn, which streams an upload and reads none of it before the sender is known."""

from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.db import connections
from gunicorn.app.base import BaseApplication

from pageimprover.parallel import core_count

THREADS, MOST_PROCESSES = 6, 4


class TeamServer(BaseApplication):
    def __init__(self, bind: str) -> None:
        self._bind = bind
        connections.close_all()
        super().__init__()

    def load_config(self) -> None:
        logs = {"gunicorn.error": {"level": "WARNING"}, "gunicorn.access": {"level": "ERROR"}}
        chosen = {
            "bind": self._bind,
            "workers": min(core_count(), MOST_PROCESSES),
            "threads": THREADS,
            "graceful_timeout": 8,
            "preload_app": True,
            "control_socket_disable": True,
            "logconfig_dict": {**settings.LOGGING, "loggers": logs},
        }
        for name, value in chosen.items():
            self.cfg.set(name, value)

    def load(self) -> Any:
        return get_wsgi_application()
