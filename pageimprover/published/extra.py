import importlib
from typing import Any

from pageimprover.errors import PageImproverError


def need(package: str) -> Any:
    try:
        return importlib.import_module(package)
    except (ImportError, RuntimeError) as error:
        raise PageImproverError(
            f'This model needs {package}: install "pageimprover[published]". {error}'
        ) from error
