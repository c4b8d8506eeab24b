MODULES = permission_hook
PG_CPPFLAGS = -idirafter compat
PG_CONFIG ?= pg_config
override with_llvm = no

# PGXS names the compiler that built the server and its flags, and that compiler may be absent.
override CC = cc
override CFLAGS = -fPIC -Wall -Werror

PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)
