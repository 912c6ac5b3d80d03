"""Errors whose messages are written for the person using the product."""


class PageImproverError(Exception):
    """Something the user can understand and put right."""


class UnreadablePhotographError(PageImproverError):
    """The file is not a whole picture in a supported format."""


class ModelContractError(PageImproverError):
    """The weights are damaged, or were made for another version of the code."""


class SeveralPagesError(UnreadablePhotographError):
    """The file holds a photograph on each page, so the caller must say which it wants."""

    def __init__(self, count: int) -> None:
        super().__init__(f"It holds {count} pages.")
        self.count = count
