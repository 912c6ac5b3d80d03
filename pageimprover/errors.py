"""Errors whose messages are written for the person using the product."""


class PageImproverError(Exception):
    """Something the user can understand and put right."""


class UnreadablePhotographError(PageImproverError):
    """The file is not a whole picture in a supported format."""


class ModelContractError(PageImproverError):
    """The weights are damaged, or were made for another version of the code."""
