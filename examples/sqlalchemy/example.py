from database import engine
from models import ShortLink, find_link, save
from sqlalchemy.orm import Session

with Session(engine) as session:
    link = ShortLink(url="https://example.com/old")
    save(session, link)
    link.url = "https://example.com/new"
    save(session, link)
    if found := find_link(session, link.code.upper()):
        print(found.url)  # prints https://example.com/new
