from django.urls import path

from retouch import api, views

urlpatterns = [
    path("books/<int:pk>/retouch/", views.work_through, name="retouch-book"),
    path("spreads/<int:pk>/retouch/", views.edit_spread, name="retouch-spread"),
    path("api/spreads/<int:pk>/marks/", api.marks, name="api-marks"),
    path("api/spreads/<int:pk>/marks/preview/", api.preview, name="api-marks-preview"),
]
