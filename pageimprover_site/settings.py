"""One settings file for the studio and for a team. The environment chooses between them."""

import os
from datetime import timedelta
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.utils.translation import gettext_lazy as _
from tzlocal import get_localzone_name

from pageimprover.limits import MOST_SPREADS
from pageimprover_site.home import prepare_home, secret_key

SOURCE = Path(__file__).resolve().parent.parent
HOME = prepare_home()

DEBUG = False
DEVICE = os.environ.get("PAGEIMPROVER_DEVICE", "cpu")
SECRET_KEY = os.environ.get("PAGEIMPROVER_SECRET_KEY") or secret_key(HOME)

# Everything expects TLS, unless the address says otherwise, as the studio's does.
ADDRESS = urlsplit(os.environ.get("PAGEIMPROVER_URL") or "https://localhost")
ALLOWED_HOSTS = [ADDRESS.hostname, "127.0.0.1", "localhost"]
if ADDRESS.scheme != "http":
    CSRF_TRUSTED_ORIGINS = [f"https://{ADDRESS.netloc}"]
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_REDIRECT_EXEMPT = ["^health/$"]
    SECURE_HSTS_SECONDS = 30 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
BACKUP_FOLDER = os.environ.get("PAGEIMPROVER_BACKUP_TO")

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "accounts",
    "books",
    "work",
    "geometry",
    "calibration",
    "review",
    "retouch",
    "structure",
    "learning",
    "exports",
    "upkeep",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "pageimprover_site.middleware.log_requests",
    "pageimprover_site.middleware.content_security_policy",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "pageimprover_site.middleware.ShowErrors",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "pageimprover_site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [SOURCE / "templates"],
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
        },
    }
]

DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
DATABASES: dict[str, Any] = {
    "default": dj_database_url.parse(url)
    if (url := os.environ.get("DATABASE_URL"))
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": HOME / "pageimprover.sqlite3"}
}
DATABASES["default"].update(CONN_MAX_AGE=600, CONN_HEALTH_CHECKS=True)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
    }
else:
    DATABASES["default"].setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)

STORAGES: dict[str, Any] = {
    "default": {"BACKEND": "books.storage.DurableFolder"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
if bucket := os.environ.get("PAGEIMPROVER_S3_BUCKET"):
    from botocore.config import Config

    # A job is tried again later, so a worker need not wait long for an absent store.
    patience = Config(connect_timeout=5, read_timeout=30, retries={"total_max_attempts": 2})
    STORAGES["default"] = {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": bucket, "max_memory_size": 2**24, "client_config": patience},
    }
MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_TEMP_DIR = HOME / "uploads"
FILE_UPLOAD_HANDLERS = ["books.receiving.ReceivingHandler"]
# Room for the names of the largest book that is allowed.
DATA_UPLOAD_MAX_MEMORY_SIZE = 2**24
DATA_UPLOAD_MAX_NUMBER_FILES = MOST_SPREADS
DATA_UPLOAD_MAX_NUMBER_FIELDS = 2 * MOST_SPREADS + 100

STATIC_URL = "/static/"
STATICFILES_DIRS = [SOURCE / "static"]
WHITENOISE_USE_FINDERS = True

CELERY_BROKER_URL = os.environ.get("REDIS_URL") or "filesystem://localhost//"
CELERY_BROKER_TRANSPORT_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 1, "max_retries": 0}
if not os.environ.get("REDIS_URL"):
    CELERY_BROKER_TRANSPORT = "pageimprover_site.broker:FolderTransport"
    CELERY_BROKER_TRANSPORT_OPTIONS = {
        "data_folder_in": HOME / "messages",
        "data_folder_out": HOME / "messages",
        "control_folder": HOME / "messages",
        "polling_interval": 0.1,
    }
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_ACCEPT_CONTENT = ["json"]
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_TASK_IGNORE_RESULT = True
# A lost message only delays work until the next sweep, so a save never waits for the broker.
CELERY_TASK_PUBLISH_RETRY = False
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

AUTH_USER_MODEL = "accounts.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
LOGIN_URL = LOGOUT_REDIRECT_URL = "login"
LOGIN_REDIRECT_URL = "home"
PASSWORD_RESET_TIMEOUT = 7 * 24 * 3600
# Cookies ignore the port, and other local programs use Django's default names.
SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "pageimprover_session", "pageimprover_csrf"

AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "accounts.authentication.attempted_name"
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "accounts.authentication.ApiTokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_PAGINATION_CLASS": "rest_framework.pagination.PageNumberPagination",
    "PAGE_SIZE": 200,
    "EXCEPTION_HANDLER": "pageimprover_site.errors.api_error",
    "DEFAULT_METADATA_CLASS": None,
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "PageImprover",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api",
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": ["pageimprover_site.errors.describe_errors"],
}

LANGUAGE_CODE = "en"
LANGUAGES = [("en", _("English"))]
TIME_ZONE = get_localzone_name() or "UTC"

_LOGS_JSON = os.environ.get("PAGEIMPROVER_LOG") == "json"
LOGGING: dict[str, Any] = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "json": {
            "()": "pythonjsonlogger.json.JsonFormatter",
            "fmt": "%(levelname)s %(name)s %(message)s",
            "timestamp": True,
        },
        "text": {},
    },
    "handlers": {
        "console": {"class": "logging.StreamHandler", "formatter": "json" if _LOGS_JSON else "text"}
    },
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        **{name: {"level": "ERROR"} for name in ("django.request", "waitress.queue")},
        **{name: {"level": "INFO"} for name in ("pageimprover_site", "work") if _LOGS_JSON},
    },
}
