from django.urls import include, path
from django.views.i18n import JavaScriptCatalog
from rest_framework.routers import SimpleRouter

from accounts.api import People, Tokens
from books.api import Collections
from exports import api as exports_api
from exports import views as exports_views
from geometry import images
from pageimprover_site import api, views
from review.api.spreads import Spreads
from review.api.work import Work

router = SimpleRouter()
for prefix, viewset in {
    "people": People,
    "tokens": Tokens,
    "collections": Collections,
    "books": api.Books,
    "spreads": Spreads,
    "work": Work,
    "exports": exports_api.Exports,
}.items():
    router.register(prefix, viewset, basename=f"api-{prefix}")

urlpatterns = [
    path("", views.home, name="home"),
    path("books/", views.books, name="books"),
    path("books/<int:pk>/", views.book, name="book"),
    path("books/<int:pk>/retry/", views.retry, name="retry"),
    path("books/<int:pk>/export/", exports_views.start_export, name="start-export"),
    path("api/books/<int:pk>/exports/", exports_api.exports_of_book, name="api-book-exports"),
    path("images/<int:pk>/<slug:version>/<slug:size>.jpg", images.photograph, name="photograph"),
    path("strings.js", JavaScriptCatalog.as_view(), name="strings"),
    path("api/", include(router.urls)),
    *(path("", include(f"{app}.urls")) for app in ("accounts", "books", "review")),
]
