"""Writes docs/claims.md and the README's figures from the benchmarks' saved results.

python -m benchmarks.claims
"""

import json
import re
from pathlib import Path

from benchmarks.saving import RESULTS, as_text
from harness.installation import SOURCE

TEMPLATES = Path(__file__).parent / "templates"


def pages() -> dict[Path, str]:
    """What each of the two files should hold."""
    saved = {
        path.stem: {label: as_text(each) for label, each in json.loads(path.read_bytes()).items()}
        for path in sorted(RESULTS.glob("*.json"))
    }
    hardware = "; or ".join(sorted({figures["hardware"] for figures in saved.values()}))
    claims, headline = (
        (TEMPLATES / name).read_text().format(hardware=hardware, **saved)
        for name in ("claims.md", "headline.md")
    )
    before, after = re.split(r"(?s)## Figures\n.*?\n(?=## )", (SOURCE / "README.md").read_text())
    return {
        SOURCE / "docs" / "claims.md": claims,
        SOURCE / "README.md": f"{before}{headline}\n{after}",
    }


if __name__ == "__main__":
    for file, text in pages().items():
        file.write_text(text)
