from django.urls import path

from upkeep import views

urlpatterns = [
    path("status/", views.status_page, name="status"),
    path("api/status/", views.status_data, name="api-status"),
    path("health/", views.health, name="health"),
]
