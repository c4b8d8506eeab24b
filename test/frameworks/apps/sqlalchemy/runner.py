"""Uses the recipe's model. recipes.py describes the protocol."""

import json
import sys
from datetime import datetime

from database import engine
from models import ShortLink, find_link, follow, save
from sqlalchemy.orm import Session


def answer(session, action, code, fields):
    if action == "follow":
        return follow(session, code)
    link = ShortLink() if action == "create" else find_link(session, code)
    if action != "find":
        for name, value in fields.items():
            setattr(link, name, datetime.fromisoformat(value) if name == "expires_at" else value)
        if errors := save(session, link):
            return {"errors": errors}
    return link and {"code": link.code, "url": link.url}


for line in sys.stdin:
    with Session(engine) as session:
        print(json.dumps(answer(session, *json.loads(line))), flush=True)
