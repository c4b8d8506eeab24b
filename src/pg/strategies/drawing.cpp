#include "pg/strategies/drawing.h"

#include "pg/space/pool.h"
#include "pg/space/survey.h"
#include "pg/space/tickets.h"

namespace shortcode::drawing {
namespace {

constexpr int kClashesBeforeGrowth = 5;
constexpr int kSkipsBeforeLengthening = 1000;

// The table's last count, and the draws since.
struct Tally {
  int64_t draws;
  std::span<const int64_t> occupied;
};

Tally tally_at(const Space& space, int64_t ticket) {
  // The counter is behind the count after TRUNCATE ... RESTART IDENTITY.
  if (ticket < space.counted_at) return {ticket, {}};
  return {ticket - space.counted_at, space.occupied};
}

int64_t first_ticket_past(const Space& space, int length) {
  const int64_t next = peek_ticket(space);
  const Tally tally = tally_at(space, next);
  const int64_t start = next - tally.draws;
  return start + std::min(space.growth.first_draw_past(length, tally.occupied), INT64_MAX - start);
}

[[noreturn]] void report_full(const Space& space) {
  ereport(
      ERROR, errcode(ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED),
      errmsg("space \"%s\" is full", space.name),
      errdetail("%d codes in a row were taken at its greatest length, %d.", space.max_attempts,
                space.growth.max_length),
      errhint("Raise max_length with shortcode.alter_space, or delete rows to free their codes."));
}

// Gives the length that the request found crowded, or 0.
int review_length(const Space& space, Request& request) {
  const int length = request.length;
  if (length == 0) return 0;
  if (length >= space.growth.max_length) {
    if (request.clashes_at_length >= space.max_attempts) report_full(space);
  } else if (request.clashes_at_length >= kClashesBeforeGrowth) {
    request.length = 0;
    return length;
  } else if (request.skips > 0 && request.skips % kSkipsBeforeLengthening == 0) {
    // Reserved words can cover a whole short length.
    ++request.length;
    request.clashes_at_length = 0;
  }
  return 0;
}

// Raises the counts to what the counter says was issued.
void trust_counter(const Space& space, int64_t ticket, std::span<int64_t> counts) {
  const Tally tally = tally_at(space, ticket);
  for (int64_t draw = 0; draw < tally.draws;) {
    const Band band = space.growth_since_count.band_of_draw(draw, tally.occupied);
    draw = std::min(band.end, tally.draws);
    int64_t& count = counts[band.length - 1];
    count = std::max(count, draw - band.first + occupied_at(band.length, tally.occupied));
  }
}

}  // namespace

void choose_lengths(const Space& space, Requests requests) {
  int crowded = 0;
  int64_t needed = 0;
  for (Request* request : requests) {
    crowded = std::max(crowded, review_length(space, *request));
    needed += static_cast<int64_t>(request->length == 0);
  }
  if (needed == 0) return;

  int64_t ticket = take_tickets(space, needed, crowded > 0 ? first_ticket_past(space, crowded) : 0);
  Band band{};
  for (Request* request : requests) {
    if (request->length != 0) continue;
    const Tally tally = tally_at(space, ticket++);
    if (tally.draws < band.first || tally.draws >= band.end) {
      band = space.growth.band_of_draw(tally.draws, tally.occupied);
    }
    request->length = band.length;
    request->clashes_at_length = 0;
  }
}

void recount(Space& space) {
  // Read first: a code drawn during the scan may then count twice, but is not missed.
  const int64_t ticket = peek_ticket(space);
  const bool misses_rows = others_hold_tickets(space);
  std::array<int64_t, kMaxCodeLength> occupied{};
  const auto count = [&](std::string_view code) { ++occupied[code.size() - 1]; };
  survey_codes(space, count);
  with_pool(space.name, [&](Pool& pool) { pool.for_each_code(count); });

  // Waiting for those transactions instead would let an idle one hold up a migration.
  if (misses_rows) trust_counter(space, ticket, occupied);

  int longest = kMaxCodeLength;
  while (longest > 0 && occupied[longest - 1] == 0) --longest;
  std::array<Datum, kMaxCodeLength> counts{};
  std::ranges::transform(occupied, counts.begin(), [](int64_t n) { return Int64GetDatum(n); });
  space.settings[Setting::counted_at] = Int64GetDatum(ticket);
  space.settings[Setting::occupied] = PointerGetDatum(construct_array(
      counts.data(), longest, INT8OID, sizeof(int64_t), FLOAT8PASSBYVAL, TYPALIGN_DOUBLE));
}

Progress progress(const Space& space) {
  const Tally tally = tally_at(space, peek_ticket(space));
  const Band band = space.growth.band_of_draw(tally.draws, tally.occupied);
  return {band.length, tally.draws - band.first + occupied_at(band.length, tally.occupied),
          band.end == INT64_MAX ? std::nullopt : std::optional(band.end - tally.draws)};
}

}  // namespace shortcode::drawing
