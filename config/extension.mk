# The PGXS build. WERROR=1 makes warnings errors; SANITIZE=undefined adds that sanitizer.
#
# QUICK=1 is for tests, and not for a library to keep. It compiles the sources in batches and
# optimises them less, which takes a fraction of the time.

PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error $(PG_CONFIG) leads to no PGXS: install PostgreSQL's server headers, or set PG_CONFIG)
endif

EXTENSION = shortcode
MODULE_big = shortcode
EXTENSION_VERSION := $(shell $(ROOT)scripts/version)
SOURCES := $(sort $(shell cd $(ROOT) && find src/ -name '*.cpp'))
SQL_PARTS := $(sort $(wildcard $(ROOT)sql/parts/*.sql))

ifeq ($(QUICK),1)
# The core has batches of its own, because it must not see PostgreSQL's macros.
batches_of = $(or $(shell $(ROOT)scripts/batch-sources obj/$1/batch \
               $(addprefix $(ROOT),$(filter src/$1/%,$(SOURCES)))),$(error cannot batch src/$1))
OBJS := $(patsubst %.cpp,%.o,$(call batches_of,pg) $(call batches_of,core))
else
OBJS = $(SOURCES:src/%.cpp=obj/%.o)
endif
DATA = $(patsubst $(ROOT)%,%,$(wildcard $(ROOT)sql/updates/*.sql))
DATA_built = obj/shortcode--$(EXTENSION_VERSION).sql
EXTRA_CLEAN = obj
NO_INSTALLCHECK = 1

PG_CPPFLAGS = -I$(ROOT)src -isystem $(includedir_server) -idirafter $(ROOT)config/compat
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

ifeq ($(QUICK),1)
override CXXFLAGS += -Og -g1 -fno-lto -iquote . -Wno-subobject-linkage
endif

# PGXS would link with the C driver.
override COMPILER = $(CXX) $(CXXFLAGS)

# A build in another folder must not pick up what a build in the source folder left there.
override srcdir := $(ROOT)
override VPATH :=
vpath %.control $(ROOT)

COMPILE = $(CXX) $(CXXFLAGS) $(CPPFLAGS) -MMD -MP

obj/%.o: $(ROOT)src/%.cpp obj/compile.stamp
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

obj/pg/%.o: $(ROOT)src/pg/%.cpp obj/precompiled.h.gch
	@mkdir -p $(@D)
	$(COMPILE) -include obj/precompiled.h -c -o $@ $<

# A name from one source can get in the way of the next. The batch's sources are then compiled one
# by one, which shows only the errors that the ordinary build would show. config/unbatched.txt is
# the lasting cure.
define compile_batch
if $(COMPILE) $1 -c -o $@ $< 2>$@.log; then cat $@.log >&2; else \
  echo "Compiling the sources of $< one by one, for the reason in $@.log" >&2; \
  $(CXX) $(CXXFLAGS) $(CPPFLAGS) $1 -r -nostdlib -o $@ $$(cut -d '"' -f 2 $<); \
fi
endef

obj/core/batch-%.o: obj/core/batch-%.cpp obj/compile.stamp
	$(call compile_batch)

obj/pg/batch-%.o: obj/pg/batch-%.cpp obj/precompiled.h.gch
	$(call compile_batch,-include obj/precompiled.h)

# The compiler looks for this beside the header, hence the copy.
obj/precompiled.h.gch: $(ROOT)config/precompiled.h obj/compile.stamp
	cp $< obj/precompiled.h
	$(COMPILE) -x c++-header -c -o $@ obj/precompiled.h

$(shlib): obj/link.stamp

$(DATA_built): $(SQL_PARTS) obj/sql.stamp
	cat $(SQL_PARTS) </dev/null >$@

# A stamp changes with its text: for another server, other flags, or a file that is gone.
obj/compile.stamp: export STAMP = $(VERSION) $(COMPILE)
obj/link.stamp: export STAMP = $(OBJS) $(LDFLAGS) $(SHLIB_LINK)
obj/sql.stamp: export STAMP = $(SQL_PARTS)
obj/%.stamp: FORCE
	@mkdir -p $(@D)
	@echo "$$STAMP" | cmp -s - $@ || echo "$$STAMP" >$@

installcheck:
	PATH="$(bindir):$$PATH" $(ROOT)scripts/pgtap

.PHONY: FORCE installcheck

-include $(OBJS:.o=.d) obj/precompiled.h.d
