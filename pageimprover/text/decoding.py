import chardet


def decode_text(data: bytes) -> str:
    """Empty if it is not text."""
    encoding = chardet.detect(data, max_bytes=max(len(data), 1))["encoding"]
    return data.decode(encoding, "replace").lstrip("\ufeff") if encoding else ""
