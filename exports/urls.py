from django.urls import path

from exports import api, preview, views

urlpatterns = [
    path("books/<int:pk>/export/", views.start_export, name="start-export"),
    path("books/<int:pk>/preview/", preview.preview, name="preview"),
    path("spreads/<int:pk>/<slug:side>.jpg", preview.page_image, name="preview-page"),
    path("exports/", views.exports, name="exports"),
    path("presets/", views.presets, name="presets"),
    path("presets/<int:pk>/", views.presets, name="preset"),
    path("api/books/<int:pk>/exports/", api.exports_of_book, name="api-book-exports"),
]
