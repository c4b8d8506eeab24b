from django.db import connection
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseGone, HttpResponseRedirect
from django.urls import path


def follow(request: HttpRequest, code: str) -> HttpResponse:
    if "\0" in code:
        raise Http404
    with connection.cursor() as cursor:
        cursor.execute("SELECT status, url FROM shortcode.lookup(%s)", [code])
        status, url = cursor.fetchone()
    if status == "live":
        # Django percent-encodes what is not ASCII.
        return HttpResponseRedirect(url)
    if status in ("expired", "disabled", "retired"):
        return HttpResponseGone()
    raise Http404


urlpatterns = [path("<str:code>", follow)]
