// The characters beyond ASCII that need care in a host. Each set is written like the inside of a
// regular expression's brackets, because scripts/portable copies it into one.
#pragma once

#include <string_view>

namespace shortcode::host_characters {

// A browser reads a host as if these were not there.
constexpr std::u32string_view kSkipped = U"\u00ad\u200b\u2060\ufeff";

constexpr std::u32string_view kSpaces = U"\u00a0\u1680\u2000-\u200a\u2028-\u2029\u202f\u205f\u3000";

// Direction marks, fillers and other signs that only steer how text is laid out.
constexpr std::u32string_view kFormatting =
    U"\u0600-\u0605\u061c\u06dd\u070f\u0890-\u0891\u08e2\u115f-\u1160\u17b4-\u17b5\u180e"
    U"\u200e-\u200f\u202a-\u202e\u2061-\u2063\u2065-\u206f\u2ff0-\u2fff\u3164\u31ef\uffa0"
    U"\U000110bd\U000110cd\U00013430-\U0001343f\U0001d173-\U0001d17a";

// IDNA turns these into text with a space, a dot or a delimiter in it: U+2100 becomes "a/c".
constexpr std::u32string_view kPunctuation =
    U"\u00a8\u00af\u00b4\u00b8\u02d8-\u02dd\u037a\u0384-\u0385\u1fbd\u1fbf-\u1fc1\u1fcd-\u1fcf"
    U"\u1fdd-\u1fdf\u1fed-\u1fee\u1ffd-\u1ffe\u2017\u2024-\u2026\u203e\u2047-\u2049\u2100-\u2101"
    U"\u2105-\u2106\u2488-\u249b\u2a74\u309b-\u309c\u33c2\u33c7\u33d8\ufc5e-\ufc63\ufdfa-\ufdfb"
    U"\ufe12-\ufe13\ufe16\ufe19\ufe30\ufe47-\ufe4c\ufe52\ufe55-\ufe56\ufe5f\ufe64-\ufe65\ufe68"
    U"\ufe6a-\ufe70\ufe72\ufe74\ufe76\ufe78\ufe7a\ufe7c\ufe7e\uff01-\uff0c\uff0f\uff1a-\uff20"
    U"\uff3b-\uff3e\uff40\uff5b-\uff5d\uffe3\U0001f100";

// Controls, private use, noncharacters, tags, and the planes that have no characters.
constexpr std::u32string_view kNoText =
    U"\u0080-\u009f\ue000-\uf8ff\ufdd0-\ufdef\ufff0-\uffff\U00040000-\U000e00ff"
    U"\U000e01f0-\U0010ffff";

// A joiner may follow these. The last range stands for the historic scripts of India as a whole.
constexpr std::u32string_view kViramas =
    U"\u094d\u09cd\u0a4d\u0acd\u0b4d\u0bcd\u0c4d\u0ccd\u0d3b-\u0d3c\u0d4d\u0dca\u0e3a\u0eba\u0f84"
    U"\u1039-\u103a\u1714-\u1715\u1734\u17d2\u1a60\u1b44\u1baa-\u1bab\u1bf2-\u1bf3\u2d7f\ua806"
    U"\ua82c\ua8c4\ua953\ua9c0\uaaf6\uabed\U00010a3f\U00011000-\U00011fff";

// Arabic and the other scripts whose letters join. A non-joiner may stand between two of these.
constexpr std::u32string_view kCursive =
    U"\u0610-\u08ff\u1807-\u18aa\ua840-\ua873\ufb50-\ufdff\ufe70-\ufefc\U00010ac0-\U00010fff"
    U"\U0001e900-\U0001e94b";

constexpr bool contains(std::u32string_view set, char32_t c) {
  while (!set.empty()) {
    const size_t last = set.size() > 2 && set[1] == '-' ? 2 : 0;
    if (c >= set[0] && c <= set[last]) return true;
    set.remove_prefix(last + 1);
  }
  return false;
}

}  // namespace shortcode::host_characters
