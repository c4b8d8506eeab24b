"""Runs a script inside the application."""

import os
import runpy
import sys

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "settings"
django.setup()
runpy.run_path(sys.argv[1])
