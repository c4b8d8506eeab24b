# Builds an unpacked release by its own Makefile, but quickly: with no optimisation, and with
# PostgreSQL's headers compiled once.

override CXXFLAGS = -O0 -fPIC -w
override PG_CXXFLAGS = -std=c++20 -fno-exceptions -fno-rtti -fno-strict-aliasing -fwrapv
include Makefile

HEADER = src/pg/postgres.h
SERVER_OBJS = $(filter obj/pg/%,$(OBJS))

$(SERVER_OBJS): $(HEADER).gch
$(SERVER_OBJS): private COMPILE += -include $(HEADER)

.INTERMEDIATE: $(HEADER).gch
$(HEADER).gch:
	$(CXX) $(CXXFLAGS) $(CPPFLAGS) -x c++-header -o $@ $(HEADER)
