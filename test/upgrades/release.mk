# Builds an unpacked release by its own Makefile, but quickly: with no optimisation, with
# PostgreSQL's headers compiled once, and with most sources joined into two files.
#
# APART lists the sources under src/pg that do not compile in one file with the others.

override CXXFLAGS = -O0 -fPIC -w
override PG_CXXFLAGS = -std=c++20 -fno-exceptions -fno-rtti -fno-strict-aliasing -fwrapv
override OBJS = joined/pg.o joined/core.o $(APART:%=joined/apart/%.o)
include Makefile

HEADER = src/pg/postgres.h
JOINED = $(filter-out $(APART:%=src/pg/%.cpp),$(SOURCES))

joined/pg.cpp joined/core.cpp: joined/%.cpp:
	mkdir -p $(@D)
	printf '#include "%s"\n' $(patsubst src/%,%,$(filter src/$*/%,$(JOINED))) >$@

joined/core.o: joined/core.cpp
	$(COMPILE) -c -o $@ $<

joined/pg.o: joined/pg.cpp $(HEADER).gch
	$(COMPILE) -include $(HEADER) -c -o $@ $<

joined/apart/%.o: src/pg/%.cpp $(HEADER).gch
	mkdir -p $(@D)
	$(COMPILE) -include $(HEADER) -c -o $@ $<

.INTERMEDIATE: $(HEADER).gch
$(HEADER).gch:
	$(CXX) $(CXXFLAGS) $(CPPFLAGS) -x c++-header -o $@ $(HEADER)
