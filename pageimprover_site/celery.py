from celery import Celery

app = Celery("pageimprover")
app.config_from_object("django.conf:settings", namespace="CELERY")
# Services send tasks by name, from any thread.
app.set_default()
