# Goals for developers. Each installs the Debian or Ubuntu packages that it lacks, after naming
# them, and uses throwaway clusters only.
#
#   PG_CONFIG      the PostgreSQL to use
#   PG_CONFIGS     all those that test-all covers (default: PG_CONFIG)
#   SUITES, SKIP   patterns for the suites that test-all runs and leaves out, such as "playground 16/*"
#   BUILD_DIR      where to build (default: build)
#   SANITIZE       for example address,undefined; address applies to the core's tests alone
#   WERROR         if set, warnings are errors
#   QUICK          1 for a quick, less optimised build, or the major versions that get one
#   FAST_PATH      off runs the servers with shortcode.fast_path off
#   PG_SOURCE      the folder of PostgreSQL's source that test-assertions builds

DEVELOPER_GOALS = demo playground bench check test test-unit test-server test-all test-data \
                  test-assertions test-citus fuzz lint portable dist deb release-script
.PHONY: $(DEVELOPER_GOALS)

# What the demo is given is text: make must not expand a $ in it, here or in a make further down.
override URL := $(value URL)
override FILE := $(value FILE)
override MAPPING := $(value MAPPING)
ifneq ($(URL)$(FILE),)
MAKEOVERRIDES =
endif

PG_CONFIGS ?= $(PG_CONFIG)
export URL FILE MAPPING PG_CONFIG PG_CONFIGS

NEED = @scripts/install-packages
RUN = $(MAKE) --no-print-directory -k -j2 -O -f config/suites.mk

# With FILE, it imports that export of links. scripts/demo-import names the other variables.
demo:
	$(NEED) server
ifeq ($(FILE),)
	@scripts/with-cluster psql --no-psqlrc --quiet --file=scripts/demo.sql
else
	@scripts/demo-import "$$FILE"
endif

playground:
	$(NEED) server node
	cd examples/playground && npm ci
	scripts/with-cluster npm --prefix examples/playground start

bench:
	$(NEED) server python counting
	TMPDIR="$${TMPDIR:-/tmp}" CLUSTER_SETTINGS="$$(cat bench/postgresql.conf)" \
	  scripts/with-cluster /usr/bin/python3 bench/run.py $(BENCH_FLAGS)

check: test

test test-data test-assertions: export QUICK ?= 1

test:
	$(NEED) server unit pgtap python
	$(RUN) quick-server pgtap unit

test-unit:
	$(NEED) server unit
	scripts/unit-tests

test-server:
	$(NEED) server pgtap python
	$(RUN) server pgtap

# The frameworks suite also needs micromamba, with which it installs Django and SQLAlchemy.
test-all:
	$(NEED) server unit pgtap python lifecycle neighbours clients frameworks node \
	  browser fuzz packaging package-tests
	$(RUN) untimed; status=$$?; $(RUN) timed && exit $$status

test-assertions:
	$(if $(PG_SOURCE),,$(error name a folder of PostgreSQL's source with PG_SOURCE=folder))
	$(NEED) server pgtap python postgresql-build
	scripts/assertion-tests "$$PG_SOURCE"

# Checks against public test data, in the folder that SHORTCODE_TEST_DATA names.
test-data:
	$(NEED) server unit python
	scripts/unit-tests published_vectors
	/usr/bin/python3 -m pytest -s test/published

# Needs a PG_CONFIG whose PostgreSQL has Citus.
test-citus:
	$(NEED) server python
	/usr/bin/python3 -m pytest test/citus

fuzz:
	$(NEED) server unit fuzz
	scripts/fuzz $(FUZZERS)

lint:
	$(NEED) server unit python clients node lint
	scripts/lint

# It needs no compiler or server.
portable:
	scripts/portable >shortcode-portable.sql
	scripts/portable update >shortcode-portable-update.sql
	scripts/portable uninstall >shortcode-portable-uninstall.sql

dist:
	$(NEED) archive
	scripts/dist

deb:
	$(NEED) server archive packaging
	scripts/deb

release-script:
	$(NEED) server
	scripts/release-script
