from django.urls import path

from books import api, views

urlpatterns = [
    path("books/add/", views.add_book, name="add-book"),
    path("books/<int:pk>/add/", views.add_photographs, name="add-photographs"),
    path("books/<int:pk>/details/", views.book_details, name="book-details"),
    path("collections/", views.collections, name="collections"),
    path("collections/<int:pk>/", views.collections, name="collection"),
    path("api/sort-out/", api.sort_out_names, name="api-sort-out"),
    path("api/books/<int:pk>/photographs/", api.upload, name="api-upload"),
    path("api/books/<int:pk>/finish/", api.finish, name="api-finish"),
]
