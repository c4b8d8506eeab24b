// The rows of the view shortcode.problems that concern one space.
#include "pg/space/problems.h"

#include "pg/store/table/citus.h"
#include "pg/support/own_objects.h"
#include "pg/support/result_rows.h"

namespace shortcode {
namespace {

// Whoever has closed shortcode.status means to close this view too.
void require_right_to_status() {
  if (pg_class_aclcheck(own_relation("status"), GetUserId(), ACL_SELECT) != ACLCHECK_OK)
    aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_VIEW, "status");
}

std::span<const char*> list_shown_names() {
  List* list = NIL;
  for_each_claimed_name([&](std::string_view name, CodeColumn column) {
    if (is_shown_to(Audience::monitors, column))
      list = lappend(list, const_cast<char*>(copy_of(name).data()));
  });
  const auto names = allocate<const char*>(list_length(list));
  std::ranges::copy(elements_of<char>(list), names.begin());
  std::ranges::sort(names, {}, [](std::string_view name) { return name; });
  const auto is_same = [](std::string_view a, std::string_view b) { return a == b; };
  return {names.begin(), std::unique(names.begin(), names.end(), is_same)};
}

}  // namespace

SQL_FUNCTION(space_problems) {
  require_right_to_status();
  require_not_a_worker();
  const ResultRows rows(fcinfo);
  const auto add = [&](std::string_view name, const Problem& problem) {
    rows.add(std::array{present(text_of(name)),
                        present(text_of(problem.is_error ? "error" : "warning")),
                        present(text_of(problem.name)), present(text_of(problem.message)),
                        problem.fix != nullptr ? present(text_of(problem.fix)) : kNull});
  };
  for (const char* name : list_shown_names()) {
    CHECK_FOR_INTERRUPTS();
    with_scratch_memory(
        [&] { find_problems(name, [&](const Problem& problem) { add(name, problem); }); });
  }
  find_missing_spaces(add);
  PG_RETURN_VOID();
}

}  // namespace shortcode
