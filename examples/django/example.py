from django.shortcuts import get_object_or_404
from links.models import ShortLink

link = ShortLink.objects.create(url="https://example.com/old")
link.url = "https://example.com/new"
link.save()
found = get_object_or_404(ShortLink.objects.with_code(link.code.upper()))
print(found.url)  # prints https://example.com/new
