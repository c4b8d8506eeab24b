# The PGXS build. WERROR=1 makes warnings errors; SANITIZE=undefined adds that sanitizer.
#
# QUICK=1 optimises less. It is for tests, and not for a library to keep.

MISSING_HINT = install PostgreSQL's server headers, such as postgresql-server-dev-NN or \
               postgresqlNN-devel, or set PG_CONFIG

PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error $(PG_CONFIG) leads to no PGXS: $(MISSING_HINT))
endif

EXTENSION = shortcode
MODULE_big = shortcode
EXTENSION_VERSION := $(shell $(ROOT)scripts/version)
SOURCES := $(sort $(shell cd $(ROOT) && find src/ -name '*.cpp'))
SQL_PARTS := $(sort $(wildcard $(ROOT)sql/parts/*.sql))

# The sources of a folder are compiled as one unit, because most of the time goes into templates that
# each would instantiate again.
sources_in = $(foreach source,$(SOURCES),$(if $(filter src/$1/,$(dir $(source))),$(source)))
OBJS := $(patsubst src/%/,obj/%.unit.o,$(sort $(dir $(SOURCES))))
DATA = $(patsubst $(ROOT)%,%,$(wildcard $(ROOT)sql/updates/*.sql))
DATA_built = obj/shortcode--$(EXTENSION_VERSION).sql
EXTRA_CLEAN = obj
NO_INSTALLCHECK = 1

PG_CPPFLAGS = -I$(ROOT)src -isystem $(includedir_server) -idirafter $(ROOT)config/compat
PG_CPPFLAGS += -DSHORTCODE_VERSION='"$(EXTENSION_VERSION)"'
PG_CXXFLAGS := $(shell cat $(ROOT)config/cxxflags.txt) $(if $(WERROR),-Werror)
ifneq ($(SANITIZE),)
PG_CXXFLAGS += -fsanitize=$(SANITIZE) -fno-sanitize-recover=all -fno-wrapv
endif
SHLIB_LINK = -lcsv -lcrypto

# The bitcode rule would compile without our flags, and JIT has nothing to gain from it.
override with_llvm = no

# PGXS names the compiler that built the server, which may be absent or too old for C++20.
override CXX := $(CXX)

include $(PGXS)

ifeq ($(filter 1% 2%,$(filter-out 10 11 12 13 14,$(MAJORVERSION))),)
$(error shortcode needs PostgreSQL 15 or later, but $(PG_CONFIG) is from $(VERSION))
endif

# That compiler's flags come along too, and g++ knows this one only from version 13.
override CXXFLAGS := $(filter-out -fexcess-precision=%,$(CXXFLAGS))

# GCC takes an included source for a header, in which it would warn of each anonymous namespace.
override CXXFLAGS += -Wno-unknown-warning-option -Wno-subobject-linkage

ifeq ($(QUICK),1)
override CXXFLAGS += -Og -g1 -fno-lto
endif

# PGXS would link with the C driver.
override COMPILER = $(CXX) $(CXXFLAGS)

# A build in another folder must not pick up what a build in the source folder left there.
override srcdir := $(ROOT)
override VPATH :=
vpath %.control $(ROOT)

COMPILE = $(CXX) $(CXXFLAGS) $(CPPFLAGS) -MMD -MP

obj/core.unit.o: obj/core.unit.cpp obj/compile.stamp
	$(COMPILE) -c -o $@ $<

$(filter obj/pg%,$(OBJS)): %.o: %.cpp obj/precompiled.h.gch
	$(COMPILE) -include obj/precompiled.h -c -o $@ $<

# The compiler looks for this beside the header, hence the copy.
obj/precompiled.h.gch: $(ROOT)config/precompiled.h obj/compile.stamp
	cp $< obj/precompiled.h
	$(COMPILE) -x c++-header -c -o $@ obj/precompiled.h

# Debian ships PGXS with the client, so finding PGXS does not show that the headers are there.
ifeq ($(wildcard $(includedir_server)/postgres.h),)
obj/compile.stamp: FORCE
	$(error $(PG_CONFIG) leads to no postgres.h: $(MISSING_HINT))
endif

$(shlib): obj/link.stamp

$(DATA_built): $(SQL_PARTS) obj/sql.stamp
	cat $(SQL_PARTS) </dev/null >$@

# A stamp changes with its text: for another server, other flags, or a file that is gone.
obj/compile.stamp: export STAMP = $(VERSION) $(COMPILE)
obj/link.stamp: export STAMP = $(SOURCES) $(LDFLAGS) $(SHLIB_LINK)
obj/sql.stamp: export STAMP = $(SQL_PARTS)
obj/%.stamp: FORCE
	@mkdir -p $(@D)
	@echo "$$STAMP" | cmp -s - $@ || echo "$$STAMP" >$@

$(OBJS:.o=.cpp): obj/%.unit.cpp: obj/link.stamp
	@mkdir -p $(@D)
	@printf '#include "%s"\n' $(patsubst src/%,%,$(call sources_in,$*)) >$@

# PGTAP_FILES names the files to run (default: all).
installcheck:
	PATH="$(bindir):$$PATH" $(ROOT)scripts/pgtap $(PGTAP_FILES)

.PHONY: FORCE installcheck

-include $(OBJS:.o=.d) obj/precompiled.h.d
