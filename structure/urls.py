from django.urls import path

from structure import api, views

urlpatterns = [
    path("books/<int:pk>/figures/", views.show, {"template": "figures"}, name="figures"),
    path("books/<int:pk>/numbers/", views.show, {"template": "numbers"}, name="numbers"),
    path("api/books/<int:pk>/outline/", api.outline, name="api-outline"),
    path("api/books/<int:pk>/read/", api.read_now, name="api-read"),
    path("api/books/<int:pk>/figures/", api.figures_of_book, name="api-figures"),
    path("api/figures/<int:pk>/", api.figure, name="api-figure"),
]
