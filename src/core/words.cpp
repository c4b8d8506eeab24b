#include "core/words.h"

#include <algorithm>
#include <array>

#include "core/code.h"

namespace shortcode {

WordList::WordList(std::span<std::string_view> words) : words_(words) {
  std::ranges::sort(words_);
  for (const std::string_view word : words_) {
    shortest_ = std::min(shortest_, word.size());
    longest_ = std::max(longest_, word.size());
  }
  for (const std::string_view word : words_) endings_[ending_of(word)] = true;
}

size_t WordList::ending_of(std::string_view text) const {
  // The low five bits of a letter are the same in both cases.
  size_t ending = 0;
  for (size_t i = text.size() - std::min<size_t>(shortest_, 3); i < text.size(); ++i) {
    ending = ending << 5U | (to_byte(text[i]) & 31U);
  }
  return ending;
}

bool WordList::contains(std::string_view code) const {
  if (code.size() < shortest_ || code.size() > longest_ || !endings_[ending_of(code)]) return false;
  return std::ranges::binary_search(
      words_, code, [](std::string_view a, std::string_view b) { return compare_codes(a, b) < 0; });
}

std::optional<size_t> WordList::find_fragment_end(std::string_view code) const {
  for (size_t end = shortest_; end <= code.size(); ++end) {
    if (!endings_[ending_of({code.data(), end})]) continue;
    for (size_t size = shortest_; size <= std::min(longest_, end); ++size) {
      if (contains(code.substr(end - size, size))) return end;
    }
  }
  return std::nullopt;
}

std::span<const std::string_view> default_reserved() {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"about",    "account",   "admin",   "api",      "app",     "assets",  "auth",    "blog",
       "contact",  "dashboard", "docs",    "download", "favicon", "health",  "help",    "home",
       "images",   "index",     "login",   "logout",   "metrics", "oauth",   "privacy", "public",
       "register", "robots",    "search",  "settings", "signin",  "signout", "signup",  "sitemap",
       "static",   "status",    "support", "terms",    "www"});
  return kWords;
}

std::span<const std::string_view> default_blocked() {
  static constexpr auto kWords = std::to_array<std::string_view>(
      {"anal",  "4nal",  "an4l",  "4n4l",  "anus",  "4nus", "anu5", "arse", "4rse", "ars3",
       "bitch", "b1tch", "b17ch", "bi7ch", "boob",  "b00b", "cock", "c0ck", "cunt", "cun7",
       "dick",  "d1ck",  "dildo", "d1ldo", "d1ld0", "fag",  "f4g",  "fuck", "fuk",  "jizz",
       "j1zz",  "kkk",   "nazi",  "n4zi",  "naz1",  "n4z1", "nigg", "n1gg", "ni99", "penis",
       "p3nis", "pen1s", "p3n1s", "piss",  "p1ss",  "pi55", "p155", "porn", "p0rn", "pussy",
       "pu55y", "rape",  "r4pe",  "rap3",  "r4p3",  "shit", "sh1t", "5hit", "shi7", "5h1t",
       "sh17",  "slut",  "5lut",  "slu7",  "tits",  "t1ts", "7its", "twat", "tw4t", "wank",
       "w4nk",  "whore", "wh0re", "whor3"});
  return kWords;
}

}  // namespace shortcode
