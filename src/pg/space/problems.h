// What is wrong with a space, or soon will be: the rows of the view shortcode.problems.
#pragma once

#include "pg/space/space.h"
#include "pg/space/stored.h"

namespace shortcode {

struct Problem {
  const char* name;
  const char* message;
  const char* fix = nullptr;  // SQL, or nullptr where a person must choose
  bool is_error = false;      // calls fail, or a trigger of the space does not fire
};

using ProblemVisitor = FunctionRef<void(const Problem&)>;

// Keeps no lock, and raises no error for a fault of the space. It visits nothing if there is no
// such space, or if the caller may not see it.
void find_problems(std::string_view name, ProblemVisitor visit);

// Visits the problems of spaces that are needed but have no table, with each one's name.
void find_missing_spaces(FunctionRef<void(std::string_view, const Problem&)> visit);

// Gives a WARNING for each problem that the space's new settings have brought about. `before` is
// nullptr for a new space.
void warn_of_new_problems(const Space& space, const Settings* before);

}  // namespace shortcode
