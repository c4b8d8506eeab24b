# The Python frameworks, since Debian's are out of support. conftest.py installs them.
channels:
  - conda-forge
dependencies:
  - alembic=1.18
  - django=6.0
  - psycopg=3.3
  - sqlalchemy=2.1
