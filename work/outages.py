"""Faults of the surroundings, which pass and are nobody's fault."""

import logging
import time
from collections.abc import Callable

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.db import InterfaceError, OperationalError, connection

DATABASE_OUTAGES = (OperationalError, InterfaceError)
OUTAGES = (OSError, *DATABASE_OUTAGES, Boto3Error, BotoCoreError, ClientError)

logger = logging.getLogger(__name__)


def until_done(write: Callable[[], object]) -> None:
    while True:
        try:
            write()
        except DATABASE_OUTAGES as error:
            logger.warning("Waiting for the database: %s", error)
            connection.close()
            time.sleep(1)
        else:
            return
