import os

SECRET_KEY = "unused"
ALLOWED_HOSTS = ["testserver"]
ROOT_URLCONF = "links.urls"
INSTALLED_APPS = ["links"]
DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": os.environ["PGDATABASE"],
        "TEST": {"NAME": "app_test"},
    }
}
