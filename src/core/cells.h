// What a cell of an export holds, and the code in it.
#pragma once

#include <span>
#include <string_view>

#include "core/exports.h"

namespace shortcode::exports {

enum class Form {
  empty,
  whole_url,      // https://go.example/blog/faq, or //go.example/blog/faq
  host_and_path,  // go.example/blog/faq, though a slug such as node.js/intro looks the same
  root_path,      // /blog/faq
  bare,           // blog/faq, v1.2/notes, and anything else
};

Form form_of(std::string_view cell);

struct ShortLink {
  std::string_view host;  // without a port or a user name; empty if the cell has none
  std::string_view code;
  bool is_escaped = false;
};

// Why the cell cannot be a code, or nullptr.
const char* why_no_code(std::string_view cell);

// `has_hosts` says that the cell's column holds no bare slugs. Whatever comes before the cell's
// first slash is then taken for a host.
ShortLink cut_code(std::string_view cell, Quirk quirk, bool has_hosts);

// `buffer` must be as long as the text. A % that starts no valid escape is kept.
std::string_view percent_decode(std::string_view text, std::span<char> buffer);

// Whether the cell is a status such as 301. Lists of redirects often call that column "code".
bool is_http_status(std::string_view cell);

// Such as blog/* or blog/:year, which a list of redirects means as a pattern.
bool has_wildcard(std::string_view code);

}  // namespace shortcode::exports
