from django.urls import path

from books import views
from books.api import shelves, uploads

urlpatterns = [
    path("books/add/", views.add_book, name="add-book"),
    path("books/import/", views.import_books, name="import-books"),
    path("books/<int:pk>/add/", views.add_photographs, name="add-photographs"),
    path("books/<int:pk>/details/", views.book_details, name="book-details"),
    path("books/<int:pk>/delete/", views.delete_book, name="delete-book"),
    path("bin/", views.show_bin, name="bin"),
    path("bin/empty/", views.empty_bin, name="empty-bin"),
    path("bin/<int:pk>/restore/", views.restore_book, name="restore-book"),
    path("collections/", views.collections, name="collections"),
    path("collections/<int:pk>/", views.collections, name="collection"),
    path("api/catalogue/", shelves.catalogue, name="api-catalogue"),
    path("api/sort-out/", uploads.sort_out_names, name="api-sort-out"),
    path("api/books/<int:pk>/photographs/", uploads.Photographs.as_view(), name="api-upload"),
    path("api/books/<int:pk>/check/", uploads.check, name="api-check"),
    path("api/books/<int:pk>/finish/", uploads.finish, name="api-finish"),
]
