"""Uses the recipe's model, through a form. recipes.py describes the protocol."""

import json
import sys

from django.forms import model_to_dict, modelform_factory
from links.models import ShortLink

FIELDS = ["code", "url"]


def save(link, fields):
    form = modelform_factory(ShortLink, fields=list(fields))(fields, instance=link)
    if form.errors:
        return {"errors": {name: messages[0] for name, messages in form.errors.items()}}
    return model_to_dict(form.save(), FIELDS)


for line in sys.stdin:
    action, code, fields = json.loads(line)
    link = ShortLink() if action == "create" else ShortLink.objects.with_code(code).first()
    answer = link and model_to_dict(link, FIELDS) if action == "find" else save(link, fields)
    print(json.dumps(answer), flush=True)
