#include "core/spreadsheet.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/ascii.h"

namespace shortcode {
namespace {

// A name also counts when it is shortened to three letters or more.
constexpr auto kCalendarNames = std::to_array<std::string_view>(
    {"january", "february", "march", "april", "may", "june", "july", "august", "september",
     "october", "november", "december", "monday", "tuesday", "wednesday", "thursday", "friday",
     "saturday", "sunday"});
constexpr size_t kShortestName = 3;

// These count only after a number: an exponent, the T of ISO 8601, half days and ordinals.
constexpr auto kSuffixes =
    std::to_array<std::string_view>({"e", "t", "a", "p", "am", "pm", "st", "nd", "rd", "th"});

constexpr auto kTruthValues = std::to_array<std::string_view>({"true", "false"});

// The low five bits of a letter are the same in both cases.
constexpr unsigned place_of(char letter) {
  return to_byte(letter) & 31U;
}

// Has a bit for each pair of letters that starts one of the words above. This rules out most codes
// without a search.
constexpr auto kSecondLetters = [] {
  std::array<uint32_t, 32> seconds{};
  const auto add = [&](std::string_view word) {
    if (word.size() > 1) seconds[place_of(word[0])] |= 1U << place_of(word[1]);
  };
  std::ranges::for_each(kCalendarNames, add);
  std::ranges::for_each(kSuffixes, add);
  std::ranges::for_each(kTruthValues, add);
  return seconds;
}();

bool may_start_word(char first, char second) {
  return (kSecondLetters[place_of(first)] >> place_of(second) & 1U) != 0;
}

bool is_calendar_name(std::string_view word) {
  return word.size() >= kShortestName &&
         std::ranges::any_of(kCalendarNames, [&](std::string_view name) {
           return equal_ignoring_case(word, name.substr(0, word.size()));
         });
}

}  // namespace

bool reads_as_number_or_date(std::string_view code) {
  bool has_number = false;
  while (!code.empty()) {
    if (is_digit(code[0]) || code[0] == '-') {
      has_number |= code[0] != '-';
      code.remove_prefix(1);
      continue;
    }
    if (code.size() > 1 && is_letter(code[1]) && !may_start_word(code[0], code[1])) return false;
    const std::string_view word(code.begin(), std::ranges::find_if_not(code, is_letter));
    code.remove_prefix(word.size());
    if (has_number && is_among_ignoring_case(word, kSuffixes)) continue;
    if (!is_calendar_name(word))
      return !has_number && code.empty() && is_among_ignoring_case(word, kTruthValues);
  }
  return has_number;
}

}  // namespace shortcode
