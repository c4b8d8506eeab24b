// The checks behind shortcode.problems. Each takes a space whose table has been inspected and found
// fit, and visits the problems of its kind.
#pragma once

#include "pg/space/problems.h"

namespace shortcode {

// Returns the statement that calls one of our functions on the space.
inline const char* call_on(const Space& space, const char* function, const char* arguments = "") {
  return psprintf("SELECT shortcode.%s(%s%s);", function, quote_literal_cstr(space.config.name),
                  arguments);
}

// In checks_of_objects.cpp.
void check_registration(const Space& space, StoredSpace::Source source, ProblemVisitor visit);
void check_triggers(const Space& space, ProblemVisitor visit);
void check_history(const Space& space, ProblemVisitor visit);
// For each guard of the column but the first, visits the name of its space and a two_guards
// problem.
void check_guards(const Space& space, FunctionRef<void(std::string_view, const Problem&)> visit);

// In checks_of_room.cpp.
void check_room(const Space& space, ProblemVisitor visit);

// In checks_of_safety.cpp.
void check_protection(const Space& space, ProblemVisitor visit);
void check_unheeded_columns(const Space& space, ProblemVisitor visit);
void check_secrets(const Space& space, ProblemVisitor visit);
void check_time_zone(const Space& space, ProblemVisitor visit);

}  // namespace shortcode
