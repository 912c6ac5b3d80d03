import atexit
import os
import shutil
import tempfile

# The tests must never reach a real installation that the shell happens to name.
for name in ("DATABASE_URL", "REDIS_URL", "PAGEIMPROVER_S3_BUCKET"):
    os.environ.pop(name, None)
os.environ["PAGEIMPROVER_HOME"] = tempfile.mkdtemp()
os.environ["PAGEIMPROVER_URL"] = "http://testserver"
atexit.register(shutil.rmtree, os.environ["PAGEIMPROVER_HOME"], ignore_errors=True)

from pageimprover_site.settings import *  # noqa: E402, F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
