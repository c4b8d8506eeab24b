// Whether a space is running out of codes.
#include "pg/space/checks.h"
#include "pg/store/read/probe.h"

namespace shortcode {
namespace {

constexpr double kNearlyFull = 0.8;

// The share of the last length's codes that are taken, in the fullest scope and prefix.
double estimate_fill(const Space& space) {
  const Table& table = space.table();
  const Growth& growth = space.config.growth;
  double codes = estimate_codes(table);
  if (FormerCodes* history = space.store.reader.history)
    codes += history->estimate_count(growth.count_codes(growth.max_length) / 100);
  for (const Column& column : {table.scope, table.prefix}) {
    if (column) codes *= estimate_largest_share(table, column);
  }
  for (int length = growth.min_length; length < growth.max_length; ++length)
    codes -= growth.quota(length);
  // The quotas of long lengths overflow to infinity.
  return std::max(codes, 0.0) / growth.count_codes(growth.max_length);
}

}  // namespace

void check_room(const Space& space, ProblemVisitor visit) {
  const Config& config = space.config;
  const Progress progress = space.strategy().progress(space.generator);
  if (space.strategy().refill != nullptr && progress.codes_in_pool == 0) {
    // The fix asks for at most half of the codes that are left below kNearlyFull, so that refill
    // cannot find the space full.
    const double left =
        config.growth.count_codes(config.growth.max_length) * (kNearlyFull - estimate_fill(space));
    const int count = static_cast<int>(std::min(left / 2, 1000.0));
    visit({"pool_empty", "the pool has no free codes, so each call draws its own",
           count > 0 ? call_on(space, "refill", psprintf(", %d", count)) : nullptr});
  }

  // A counter never goes back, so deleting rows gives it no room.
  const bool counts = space.strategy().is_counter_based();
  if (!progress.issued || (counts && !progress.until_full)) return;
  const auto issued = static_cast<double>(*progress.issued);
  const double fill = !counts ? estimate_fill(space)
                      : *progress.until_full == 0
                          ? 1
                          : issued / (issued + static_cast<double>(*progress.until_full));
  if (fill <= kNearlyFull) return;
  visit({"nearly_full",
         psprintf("about %.0f%% of the codes of the last length, %d, are taken. %s%s%s.",
                  100 * std::min(fill, 1.0), config.growth.max_length, config.way_to_longer_codes(),
                  counts ? "" : ", or ", counts ? "" : config.way_to_free_codes())});
}

}  // namespace shortcode
