import re
from typing import Any

from django.db import migrations


def list_contents(apps: Any, schema_editor: Any) -> None:
    exports = apps.get_model("exports", "Export").objects
    exports.filter(ready=False).delete()
    for export in exports.select_related("book"):
        title = ", ".join(filter(None, (export.book.title, export.book.volume)))
        words = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]', " ", title).encode()[:200]
        name = (" ".join(words.decode(errors="ignore").split()).strip(". ") or "pages") + ".zip"
        digits = max(4, len(str(export.page_count)))
        members = [
            (f"{page.number:0{digits}}.jpg", {"file": page.file, "size": page.byte_count})
            for page in export.pages.order_by("number")
        ]
        export.files, export.contents = [name], {name: {"members": members}}
        export.save(update_fields=["files", "contents"])


class Migration(migrations.Migration):
    dependencies = [("exports", "0002_formats")]

    operations = [migrations.RunPython(list_contents, migrations.RunPython.noop)]
