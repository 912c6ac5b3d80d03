from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from accounts import links, services
from accounts.access import for_supervisors, person
from accounts.forms import FirstAccountForm, InviteForm, RoleForm, TokenForm
from accounts.models import Role, User

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"

log_in = auth_views.LoginView.as_view(
    template_name="accounts/login.html", extra_context={"needs_setup": links.setup_path}
)
set_password = auth_views.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    token_generator=links.password_tokens,
    post_reset_login=True,
    post_reset_login_backend=PASSWORD_BACKEND,
    success_url=reverse_lazy("home"),
)
change_password = auth_views.PasswordChangeView.as_view(
    template_name="accounts/change_password.html", success_url=reverse_lazy("account")
)


@login_not_required
def setup(request: HttpRequest, token: str) -> HttpResponse:
    if not links.is_setup_path(request.path):
        raise Http404
    form = FirstAccountForm(request.POST or None, instance=User(role=Role.ADMINISTRATOR))
    if form.is_valid():
        auth.login(request, form.save(), PASSWORD_BACKEND)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@for_supervisors
def people(request: HttpRequest) -> HttpResponse:
    form = InviteForm(person(request), request.POST or None)
    if form.is_valid():
        user = services.invite(person(request), **form.cleaned_data)
        return _show_link(request, user, links.password_path(user))
    context = {"form": form, "people": User.objects.all()}
    return render(request, "accounts/people.html", context)


@for_supervisors
@require_POST
def change_person(request: HttpRequest, pk: int) -> HttpResponse:
    user, form = get_object_or_404(User, pk=pk), RoleForm(request.POST)
    if form.is_valid():
        services.change_person(person(request), user, **form.cleaned_data)
        messages.success(request, _("Saved %s.") % user)
    return redirect("people")


@for_supervisors
@require_POST
def password_link(request: HttpRequest, pk: int) -> HttpResponse:
    user = get_object_or_404(User, pk=pk)
    return _show_link(request, user, services.password_link(person(request), user))


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    form, secret = TokenForm(request.POST or None), None
    if form.is_valid():
        secret = services.create_token(person(request), **form.cleaned_data)[1]
        form = TokenForm()
    return render(request, "accounts/account.html", {"form": form, "secret": secret})


@require_POST
def revoke_token(request: HttpRequest, pk: int) -> HttpResponse:
    get_object_or_404(person(request).tokens, pk=pk).delete()
    return redirect("account")


@never_cache
def _show_link(request: HttpRequest, user: User, path: str) -> HttpResponse:
    context = {"person": user, "link": request.build_absolute_uri(path)}
    return render(request, "accounts/link.html", context)
