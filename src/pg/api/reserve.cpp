// Codes before their rows: column defaults, leases and the pool.
#include "pg/space/cache.h"
#include "pg/space/definition.h"
#include "pg/space/fitness.h"
#include "pg/strategies/candidates.h"
#include "pg/support/input.h"
#include "pg/support/lock.h"
#include "pg/support/result_rows.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

Space& space_to_write(FunctionCallInfo fcinfo) {
  return open_space(view_of(required_argument(fcinfo, 0, "space")), Access::write);
}

[[noreturn]] void report_wrong_strategy(const char* function, const Space& space,
                                        const char* hint) {
  ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
          errmsg("%s is not supported for space \"%s\", whose strategy is \"%s\"", function,
                 space.config.name, space.strategy().name),
          errhint("%s", hint));
}

}  // namespace

SQL_FUNCTION(next_code) {
  Space& space = space_to_write(fcinfo);
  require_possible(EarlyCodes::next_code, space);
  return text_of(choose_early_code(space.generator, kEmptyRow));
}

SQL_FUNCTION(lease) {
  const int count = count_argument(fcinfo, 1);
  // create_space may replace a space that has only its mirror, which would forget its leases. So
  // the space is registered first.
  if (space_to_write(fcinfo).is_adopted) register_adopted_space(view_of(PG_GETARG_DATUM(0)));
  Space& space = space_to_write(fcinfo);
  if (space.strategy().lease == nullptr) {
    report_wrong_strategy("lease", space, "It needs counter, scrambled, snowflake or pool.");
  }
  const ResultRows rows(fcinfo);
  space.strategy().lease(space.generator, count, [&](std::string_view code) {
    rows.add(std::array{present(text_of(code))});
  });
  PG_RETURN_VOID();
}

SQL_FUNCTION(refill) {
  const int count = count_argument(fcinfo, 1);
  const Space& before_turn = space_to_write(fcinfo);
  require_owner(before_turn.table().id);

  // Two refills take turns, or both would make up the same shortfall.
  Lock(Lock::Purpose::refill_turn, before_turn.config.sequence).acquire();
  Space& space = space_to_write(fcinfo);
  require_owner(space.table().id);
  if (space.strategy().refill == nullptr) report_wrong_strategy("refill", space, "It needs pool.");
  int64_t added = 0;
  with_no_more_rights_than_owner(space.table().id,
                                 [&] { added = space.strategy().refill(space.generator, count); });
  PG_RETURN_INT64(added);
}

}  // namespace shortcode
