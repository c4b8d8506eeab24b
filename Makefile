# make && make install      builds and installs the extension; PG_CONFIG= picks the server
# make installcheck         tests it on the server that the PG* variables name
#
# The goals for developers, such as demo and test, are in config/developer.mk.

ROOT := $(dir $(lastword $(MAKEFILE_LIST)))
PG_CONFIG ?= pg_config
.DEFAULT_GOAL := all

include $(ROOT)config/developer.mk

# Those goals install PostgreSQL if it is missing, so they cannot ask it for PGXS first.
ifneq ($(filter-out $(DEVELOPER_GOALS),$(or $(MAKECMDGOALS),all)),)
include $(ROOT)config/extension.mk
endif
