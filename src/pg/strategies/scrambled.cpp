// The node's next number, put through FF1 under the space's key.
#include "core/ff1.h"
#include "pg/space/tickets.h"
#include "pg/strategies/counting.h"
#include "pg/support/crypto.h"

namespace shortcode {
namespace {

constexpr std::array kDeciding = {Setting::alphabet, Setting::min_length, Setting::max_fill,
                                  Setting::node,     Setting::nodes,      Setting::block_size,
                                  Setting::key};

Growth growth_of(const Space& space) {
  Growth growth = space.growth;
  growth.max_length = std::min(growth.max_length, ff1::max_length(space.alphabet));
  return growth;
}

// INT64_MAX, which no length has room for, once the numbers have run out.
int64_t number_at(const Space& space, int64_t ticket) {
  const uint64_t number = space.blocks.number_at(ticket).value_or(INT64_MAX);
  return static_cast<int64_t>(std::min<uint64_t>(number, INT64_MAX));
}

void propose(Space& space, Requests requests) {
  const Growth growth = growth_of(space);
  int64_t ticket = take_tickets(space, std::ssize(requests));
  Band band{};
  for (Request* request : requests) {
    CHECK_FOR_INTERRUPTS();
    const int64_t number = number_at(space, ticket++);
    if (number >= band.end) band = growth.band_of_number(number);
    if (number >= band.end) counting::report_exhausted(space);
    const std::span<char> code = request->candidate(band.length);
    space.alphabet.encode(number, code);
    scramble(space.key, space.alphabet, code);
  }
}

void catch_up(Space& space) {
  const Growth growth = growth_of(space);
  const auto ticket_of = [&](std::string_view code) -> std::optional<int64_t> {
    const auto length = static_cast<int>(code.size());
    if (length < growth.min_length || length > growth.max_length) return std::nullopt;
    CodeBuffer buffer;
    code.copy(buffer.data(), buffer.size());
    unscramble(space.key, space.alphabet, std::span(buffer).first(length));
    const auto number = space.alphabet.decode({buffer.data(), code.size()});
    if (!number || *number >= INT64_MAX ||
        growth.band_of_number(static_cast<int64_t>(*number)).length != length) {
      return std::nullopt;
    }
    return space.blocks.position_of(*number);
  };
  counting::catch_up(space, ticket_of, [](int64_t ticket) { return ticket; });
}

Progress progress(const Space& space) {
  const Growth growth = growth_of(space);
  const Band band = growth.band_of_number(number_at(space, peek_ticket(space)));
  const bool grows = band.length < growth.max_length && band.end != INT64_MAX;
  return counting::progress(space, band.length, band.first,
                            grows ? std::optional<Uint128>(band.end) : std::nullopt);
}

void check(const Space& space) {
  check_scrambled_length("min_length", space.growth.min_length, space.alphabet);
  if (space.blocks.nodes > 1 && !DatumGetBool(space.settings[Setting::key_given])) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("key must be given when nodes is more than 1"),
            errdetail("Nodes stay clear of each other only if they share one key."));
  }
}

}  // namespace

const Strategy kScrambled = {.name = "scrambled",
                             .propose = propose,
                             .catch_up = catch_up,
                             .progress = progress,
                             .check = check,
                             .deciding_settings = kDeciding};

}  // namespace shortcode
