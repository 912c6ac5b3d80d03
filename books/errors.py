from pageimprover.errors import PageImproverError


class ConflictError(PageImproverError):
    """What the request was based on is no longer so. HTTP reports it as 409."""
