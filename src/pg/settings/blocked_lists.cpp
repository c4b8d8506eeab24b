#include "pg/settings/blocked_lists.h"

#include "core/default_words.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

// The release that last changed default_blocked().
constexpr std::string_view kReleaseOfDefault = "1.2.0";

// A blocked fragment in the symbols that hold the time pushes a snowflake's time forward. So
// snowflakes keep the short list of 1.0.0.
bool wants_short_list(const Settings& settings) {
  return view_of(settings["strategy"]) == "snowflake";
}

bool has_list(const Settings& settings, std::span<const std::string_view> words) {
  return datum_image_eq(settings["blocked"], text_array_of(words), false, -1);
}

}  // namespace

void carry_default_blocked(const Settings& before, Settings& after) {
  if (wants_short_list(before) == wants_short_list(after)) return;
  const bool had_default = mirror_omits_list(before) ||
                           (!wants_short_list(before) && has_list(before, default_blocked()));
  if (!had_default) return;
  after.set("blocked",
            text_array_of(wants_short_list(after) ? blocked_in_1_0_0() : default_blocked()));
}

Datum list_that_mirrors_omit() {
  return text_array_of(blocked_in_1_1_0());
}

bool mirror_omits_list(const Settings& settings) {
  return has_list(settings, wants_short_list(settings) ? blocked_in_1_0_0() : blocked_in_1_1_0());
}

const char* release_of_list(const Settings& settings) {
  return has_list(settings, default_blocked()) ? kReleaseOfDefault.data() : nullptr;
}

std::optional<Datum> list_of_release(std::string_view release) {
  if (release != kReleaseOfDefault) return std::nullopt;
  return text_array_of(default_blocked());
}

}  // namespace shortcode
