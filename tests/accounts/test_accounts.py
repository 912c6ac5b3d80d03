import re

import pytest
from django.test import Client

from accounts.links import setup_path
from accounts.models import ApiToken, User
from harness import fabricate
from harness.installation import PASSWORD

pytestmark = pytest.mark.django_db
NEW = {"new_password1": "another long one", "new_password2": "another long one"}


def log_in(client, username, password=PASSWORD):
    return client.post("/login/", {"username": username, "password": password})


def choose_password(link):
    client = Client()
    return client, client.post(client.get(link).get("Location", link), NEW)


def with_token(secret):
    return Client().get("/api/people/me/", headers={"Authorization": f"Bearer {secret}"})


def test_the_setup_link_works_once(client):
    path, form = setup_path(), {"username": "Sana", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert client.post(path, form).status_code == 302
    assert client.get("/api/people/me/").json()["role"] == "administrator"
    assert Client().post(path, {**form, "username": "second"}).status_code == 404


def test_an_invitation_link_works_once(api, supervisor):
    link = api(supervisor).post("/api/people/", {"username": "عمر"}).json()["link"]
    client, _ = choose_password(link)
    assert client.get("/api/people/me/").json()["username"] == "عمر"
    assert b"has been used" in choose_password(link)[1].content


def test_a_name_that_differs_only_in_case_is_taken(api, supervisor):
    assert api(supervisor).post("/api/people/", {"username": "SANA"}).status_code == 400
    assert log_in(Client(), "SANA").status_code == 302


def test_a_reset_ends_the_old_password_sessions_and_tokens(api, supervisor):
    omar = fabricate.person("omar")
    session = api(omar)
    secret = session.post("/api/tokens/", {"name": "script"}).json()["secret"]
    assert with_token(secret).status_code == 200
    page = api(supervisor).post(f"/people/{omar.pk}/password-link/").content.decode()
    assert session.get("/api/people/me/").status_code == with_token(secret).status_code == 401
    assert log_in(Client(), "omar").status_code == 200
    choose_password(re.search(r'id="link">(.*?)<', page)[1])
    assert log_in(Client(), "omar", NEW["new_password1"]).status_code == 302


def test_a_link_does_not_survive_a_promotion(api, supervisor):
    invited = api(supervisor).post("/api/people/", {"username": "omar"}).json()
    User.objects.filter(pk=invited["id"]).update(role="administrator")
    assert b"has been used" in choose_password(invited["link"])[1].content


def test_a_deactivated_person_is_shut_out(api, supervisor, omar):
    session = api(omar)
    secret = session.post("/api/tokens/", {"name": "script"}).json()["secret"]
    api(supervisor).patch(f"/api/people/{omar.pk}/", {"is_active": False})
    assert session.get("/api/people/me/").status_code == with_token(secret).status_code == 401


def test_a_supervisor_has_no_way_to_an_administrators_powers(api, supervisor, omar):
    admin, client = fabricate.person("root", "administrator"), api(supervisor)
    attempts = [
        client.post("/api/people/", {"username": "new", "role": "administrator"}),
        client.patch(f"/api/people/{omar.pk}/", {"role": "administrator"}),
        client.patch(f"/api/people/{admin.pk}/", {"is_active": False}),
        client.post(f"/api/people/{admin.pk}/password-link/"),
    ]
    assert [response.status_code for response in attempts] == [403] * 4
    assert api(admin).patch(f"/api/people/{admin.pk}/", {"role": "operator"}).status_code == 400


def test_tokens_are_hashed_private_and_revocable(api, omar, zara):
    made = api(omar).post("/api/tokens/", {"name": "script"}).json()
    assert made["secret"] not in str(list(ApiToken.objects.values()))
    assert api(zara).delete(f"/api/tokens/{made['id']}/").status_code == 404
    assert api(omar).delete(f"/api/tokens/{made['id']}/").status_code == 204
    assert with_token(made["secret"]).status_code == 401


def test_logins_are_limited_for_each_name_in_any_spelling(client, supervisor):
    fabricate.person("omar")
    for name in ["sana", "SANA"] * 5:
        log_in(client, name, "wrong")
    assert log_in(client, "Sana").status_code == 429
    assert log_in(client, "omar").status_code == 302
