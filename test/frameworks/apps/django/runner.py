"""Uses the recipe's model, through a form. recipes.py describes the protocol."""

import json
import sys
from urllib.parse import quote

from django.forms import model_to_dict, modelform_factory
from django.test import Client
from links.models import ShortLink

FIELDS = ["code", "url"]


def save(link, fields):
    form = modelform_factory(ShortLink, fields=list(fields))(fields, instance=link)
    if form.errors:
        return {"errors": {name: messages[0] for name, messages in form.errors.items()}}
    return model_to_dict(form.save(), FIELDS)


def answer(action, code, fields):
    if action == "follow":
        response = Client().get("/" + quote(code))
        return response.status_code, response.get("Location")
    link = ShortLink() if action == "create" else ShortLink.objects.with_code(code).first()
    return link and model_to_dict(link, FIELDS) if action == "find" else save(link, fields)


for line in sys.stdin:
    print(json.dumps(answer(*json.loads(line))), flush=True)
