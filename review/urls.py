from django.urls import path

from review import mending_views, views
from review.api import mending, spreads, supervision, work

urlpatterns = [
    path("work/", views.my_work, name="my-work"),
    path("work/begin/", views.work_through, name="begin"),
    path("books/<int:pk>/work/", views.work_through, name="work-on-book"),
    path("books/<int:pk>/pages/", views.contact_sheet, name="sheet"),
    path("books/<int:pk>/assign/<kind>/", views.assign, name="assign"),
    path("books/<int:pk>/audit/", views.start_audit, name="start-audit"),
    path("books/<int:pk>/sign-off/", views.decide, name="sign-off"),
    path("spreads/<int:pk>/", views.edit_spread, name="spread"),
    path("spreads/<int:pk>/unflag/", views.unflag, name="unflag"),
    path("dashboard/", views.dashboard, name="dashboard"),
    path("budget/", views.review_budget, name="budget"),
    path("api/budget/", supervision.review_budget, name="api-budget"),
    path("dashboard/<table>.csv", views.dashboard_csv, name="dashboard-csv"),
    path("books/<int:pk>/photographs/", mending_views.photographs, name="photographs"),
    path("questions/<int:pk>/keep/", mending_views.keep, name="keep"),
    path("api/books/<int:pk>/mend/", mending.mend, name="api-mend"),
    path("api/books/<int:pk>/insert/", mending.insert, name="api-insert"),
    path("api/books/<int:pk>/questions/", mending.questions_of_book, name="api-questions"),
    path("api/questions/<int:pk>/keep/", mending.keep, name="api-keep"),
    path("api/spreads/<int:pk>/replace/", mending.replace, name="api-replace"),
    path("api/items/<int:pk>/skip/", work.skip, name="api-skip"),
    path("api/batches/<int:pk>/undo/", spreads.undo_batch, name="api-undo-batch"),
    path("api/books/<int:pk>/pages/", supervision.pages, name="api-pages"),
    path("api/books/<int:pk>/queues/<kind>/", supervision.queue, name="api-queue"),
    path("api/books/<int:pk>/audits/", supervision.audit, name="api-audits"),
    path("api/books/<int:pk>/decisions/", supervision.decisions, name="api-decisions"),
    path("api/dashboard/", supervision.dashboard, name="api-dashboard"),
]
