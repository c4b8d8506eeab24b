from django.test import TransactionTestCase
from links.models import ShortLink


class ShortLinkTest(TransactionTestCase):
    def test_bulk_create_reads_the_codes(self):
        links = [ShortLink(url=f"https://example.com/{n}") for n in range(3)]
        for link in ShortLink.objects.bulk_create(links):
            self.assertEqual(ShortLink.objects.with_code(link.code).get().url, link.url)
