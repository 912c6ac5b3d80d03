from django.urls import path

from learning import views

urlpatterns = [
    path("models/", views.models_page, name="models"),
    path("api/models/", views.models_data, name="api-models"),
]
