# The suites of tests, each as a goal. config/developer.mk runs them two at a time, since most leave
# a core idle while they wait for a server.
#
# A goal such as 16/pgtap runs on the PostgreSQL 16 among PG_CONFIGS, and the others on PG_CONFIG.

major_of = $(shell $1 --version | sed -E 's/^[^0-9]*([0-9]+).*/\1/')
SERVERS := $(foreach server,$(PG_CONFIGS),$(call major_of,$(server))=$(server))
MAJORS := $(foreach server,$(SERVERS),$(firstword $(subst =, ,$(server))))

# Every folder of pytest files runs on each server, unless it is named here.
RUN_ONCE = packages frameworks neighbours clients docs
FOLDERS := $(filter-out $(RUN_ONCE) citus published, \
             $(sort $(patsubst test/%/,%,$(dir $(wildcard test/*/test_*.py))) server))
ON_EACH = pgtap $(FOLDERS) pgtap-portable pgtap-by-statement server-by-statement
BY_SERVER = $(foreach major,$(MAJORS),$(addprefix $(major)/,$(ON_EACH)))
TIMED = playground fuzzers

# SUITES and SKIP hold patterns, such as "playground 16/*".
chosen = $(filter-out $(subst *,%,$(SKIP)),$(filter $(subst *,%,$(or $(SUITES),*)),$1))
$(foreach name,$(SUITES),$(if $(filter $(subst *,%,$(name)),$(RUN_ONCE) $(BY_SERVER) $(TIMED)),, \
  $(error no suite matches $(name))))

untimed: $(call chosen,$(RUN_ONCE) $(BY_SERVER))

# The browser's waits and the fuzzers' runs are measured by the clock, so each needs a core.
timed: $(call chosen,$(TIMED))

unit:
	scripts/unit-tests
pgtap:
	scripts/with-cluster scripts/pgtap
pgtap-portable:
	scripts/with-cluster --bare scripts/pgtap --portable
pgtap-by-statement:
	FAST_PATH=off scripts/with-cluster scripts/pgtap
server-by-statement:
	FAST_PATH=off scripts/pytest test/server
quick-server:
	scripts/pytest -m 'not slow' test/server
$(RUN_ONCE) $(FOLDERS):
	scripts/pytest test/$@
playground:
	npm --prefix examples/playground ci --silent
	scripts/with-cluster npm --prefix examples/playground test
fuzzers:
	scripts/fuzz

# The inner make is started without $(MAKE) or its flags. The outer one then takes it for an ordinary
# command, and prints the suite's output in one piece.
$(BY_SERVER):
	env -u MAKEFLAGS make --no-print-directory -f config/suites.mk $(@F) \
	  PG_CONFIG=$(patsubst $(@D)=%,%,$(filter $(@D)=%,$(SERVERS)))

MAKEFLAGS += --always-make
