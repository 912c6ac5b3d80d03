from django.urls import include, path
from django.views.generic import TemplateView
from django.views.i18n import JavaScriptCatalog
from drf_spectacular.views import SpectacularAPIView
from rest_framework.routers import SimpleRouter
from rest_framework.viewsets import ViewSetMixin

from accounts.api import People, Tokens
from books.api.shelves import Bin, Collections
from exports import api as exports_api
from geometry import images
from pageimprover_site import api, views
from pageimprover_site.errors import no_such_operation
from review.api.spreads import Spreads
from review.api.work import Work

router = SimpleRouter()
VIEWSETS: dict[str, type[ViewSetMixin]] = {
    "people": People,
    "tokens": Tokens,
    "collections": Collections,
    "books": api.Books,
    "bin": Bin,
    "spreads": Spreads,
    "work": Work,
    "exports": exports_api.Exports,
    "presets": exports_api.Presets,
}
for prefix, viewset in VIEWSETS.items():
    router.register(prefix, viewset, basename=f"api-{prefix}")

urlpatterns = [
    path("", views.home, name="home"),
    path("books/", views.books, name="books"),
    path("books/<int:pk>/", views.book, name="book"),
    path("books/<int:pk>/retry/", views.retry, name="retry"),
    path("images/<int:pk>/<slug:version>/<slug:size>.jpg", images.photograph, name="photograph"),
    path("strings.js", JavaScriptCatalog.as_view(), name="strings"),
    path("api/", include(router.urls)),
    *(
        path("", include(f"{app}.urls"))
        for app in (
            "accounts",
            "books",
            "review",
            "retouch",
            "structure",
            "learning",
            "exports",
            "upkeep",
        )
    ),
    path("api/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/", TemplateView.as_view(template_name="api.html"), name="api-docs"),
    path("api/<path:rest>", no_such_operation, name="api-missing"),
]
