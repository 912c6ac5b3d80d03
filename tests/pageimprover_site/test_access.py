"""Every URL and method, as everyone. A route that is not listed here fails the test."""

import re

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver
from rest_framework.test import APIClient

from accounts.services import create_token
from exports.models import Preset
from exports.services import request_export
from harness import fabricate
from tests.helpers import at

PEOPLE = ["anonymous", "outsider", "member", "supervisor", "administrator"]
LEAST_PERSON = {
    "anonymous": "login setup set-password api-schema health",
    "outsider": """
        home logout account change-password revoke-token books add-book my-work begin strings
        api-docs api-sort-out api-people-me api-tokens-list api-tokens-detail api-books-list
        api-collections-list:get api-work-list api-work-claim api-work-heartbeat api-work-release
        exports api-exports-list api-presets-list:get api-presets-detail:get
    """,
    "member": """
        book retry start-export add-photographs work-on-book sheet spread photograph
        photographs keep api-check api-mend api-insert api-questions api-keep api-replace
        api-upload api-finish api-skip api-undo-batch api-pages api-books-retry api-book-exports
        api-books-detail:get api-collections-detail:get api-queue:get api-audits:get
        api-decisions:get api-exports-detail api-exports-download api-spreads-detail
        api-spreads-edits api-spreads-restore api-spreads-flag api-spreads-batch
        preview preview-page figures numbers api-outline api-read api-figures api-figure
        retouch-book retouch-spread api-marks api-marks-preview
    """,
    "supervisor": """
        people change-person password-link book-details collections collection assign start-audit
        sign-off unflag dashboard dashboard-csv api-people-list api-people-detail
        api-people-password-link api-collections-list api-collections-detail api-books-detail
        api-queue api-audits api-decisions api-dashboard api-spreads-unflag
        budget api-budget status api-status presets preset api-presets-list api-presets-detail
        models api-models
        import-books delete-book bin restore-book api-catalogue api-bin-list api-bin-restore
    """,
    "administrator": "empty-bin api-bin-empty",
    "nobody": "api-missing",
}
LEAST = {name: person for person, names in LEAST_PERSON.items() for name in names.split()}
SECRET = "Secret title"


def routes(patterns, prefix=""):
    for pattern in patterns:
        path = prefix + str(pattern.pattern).strip("^$")
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, path)
        else:
            yield pattern.name, "/" + re.sub(r"\(\?P(<\w+>).*?\)", r"\1", path)


@pytest.mark.parametrize("who", PEOPLE)
def test_each_person_reaches_just_what_is_theirs(api, collection, omar, who):
    book = fabricate.book(SECRET, 2, [1], collection=collection)
    spread = at(book, 1).spread
    user = (
        omar if who == "member" else fabricate.person(who, who if who in PEOPLE[3:] else "operator")
    )
    ids = {
        "books": book.pk,
        "spreads": spread.pk,
        "images": spread.pk,
        "collections": collection.pk,
        "people": fabricate.person("someone").pk,
        "bin": fabricate.book("Binned", 1, binned_at=book.stage_since).pk,
        "questions": book.questions.create(doubt="count").pk,
        "tokens": create_token(user, "script")[0].pk,
        "presets": Preset.objects.create(name="Grey").pk,
        "figures": spread.figures.create(corners=[]).pk,
        "items": spread.items.get().pk,
        "batches": book.batches.create(author=omar).pk,
        "exports": request_export(book, "images", unreviewed=True).pk,
    }
    words = {
        "side": "left",
        "kind": "review",
        "table": "stuck",
        "size": "small",
        "version": spread.picture,
    }
    wrong = []
    for name, template in routes(get_resolver().url_patterns):
        path = re.sub(r"(\w+)/<(?:int:)?pk>", lambda m: f"{m[1]}/{ids[m[1]]}", template)
        path = re.sub(r"<(?:\w+:)?(\w+)>", lambda m: words.get(m[1], "x"), path)
        for method in ("get", "post", "put", "patch", "delete"):
            least = LEAST.get(f"{name}:{method}") or LEAST[name]
            with transaction.atomic():
                client = APIClient() if who == "anonymous" else api(user)
                response = getattr(client, method)(path, {})
                transaction.set_rollback(True)
            to_login = response.get("Location", "").startswith("/login/?next=")
            refused = to_login or response.status_code in (401, 403, 404)
            allowed = least in PEOPLE[: PEOPLE.index(who) + 1]
            unsupported = response.status_code == 405
            leaked = who in PEOPLE[:2] and SECRET.encode() in response.getvalue()
            if leaked or (refused == allowed and not unsupported and name != "setup"):
                wrong.append((method, path, response.status_code))
    assert wrong == []
