"""Sets Django up with the project in `site/`, which the plugin's tests also type-check."""

import os
import sys
from pathlib import Path
from unittest import mock

import django

sys.path.append(str(Path(__file__).with_name("site")))
with mock.patch.dict(os.environ, DJANGO_SETTINGS_MODULE="shop.settings"):
    django.setup()
