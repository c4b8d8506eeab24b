from django.core.exceptions import ValidationError
from django.db import connection, models
from django.db.models.functions import Collate, Lower


class CodeField(models.CharField):
    # The INSERT then reads the new code back, in bulk_create too.
    db_returning = True


class ShortLinkQuerySet(models.QuerySet):
    def with_code(self, code: str) -> models.QuerySet:
        """Finds a link in any letter case, by the expression that the index has."""
        if "\0" in code:
            return self.none()
        stored, typed = Lower(Collate("code", "C")), Lower(Collate(models.Value(code), "C"))
        return self.alias(key=stored).filter(key=typed)


class ShortLink(models.Model):
    code = CodeField(max_length=255, blank=True)
    url = models.TextField()
    expires_at = models.DateTimeField(null=True, blank=True)

    objects = ShortLinkQuerySet.as_manager()

    class Meta:
        db_table = "short_links"

    def clean(self) -> None:
        """Model forms and the admin call this, and show its errors beside the fields."""
        if self.pk is None:
            is_new_alias = bool(self.code)
        else:
            is_new_alias = not ShortLink.objects.with_code(self.code).filter(pk=self.pk).exists()
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT (shortcode.url_problem(%s)).message, (shortcode.alias_problem(%s)).message",
                [self.url, self.code if is_new_alias else None],
            )
            messages = cursor.fetchone()
        problems = {name: text for name, text in zip(["url", "code"], messages) if text}
        if problems:
            raise ValidationError(problems)
