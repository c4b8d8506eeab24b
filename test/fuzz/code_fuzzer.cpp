// What the type's text input and binary receive run, and what indexes then do with the value.
#include "core/code.h"
#include "core/trim.h"
#include "support.h"

namespace shortcode {
namespace {

void check_syntax(std::string_view text) {
  const size_t bad = text.find_first_not_of(kCodeCharacters);
  const auto fault = find_code_fault(text);
  if (text.empty()) {
    REQUIRE(fault && fault->kind == CodeFault::Kind::empty);
  } else if (bad < 255) {
    REQUIRE(fault && fault->kind == CodeFault::Kind::bad_character && fault->offset == bad);
  } else if (text.size() > 255) {
    REQUIRE(fault && fault->kind == CodeFault::Kind::too_long);
  } else {
    REQUIRE(!fault);
    REQUIRE(!next_reading(text, Encoding::utf8));
  }
  const auto reading = next_reading(text, Encoding::utf8);
  REQUIRE(!reading ||
          (reading->size() < text.size() && text.find(*reading) != std::string_view::npos));
}

void check_order(std::string_view a, std::string_view b) {
  const auto order = lowered(a) <=> lowered(b);
  REQUIRE((compare_codes(a, b) <=> 0) == order);
  REQUIRE((0 <=> compare_codes(b, a)) == order);
  REQUIRE(sort_key(a) == sort_key(b) || (sort_key(a) <=> sort_key(b)) == order);
  REQUIRE(sort_key(a) == sort_key(lowered(a)));

  // The hash is of the folded bytes, so equal values hash alike.
  CodeBuffer buffer;
  REQUIRE(fold_code(a, buffer) == lowered(a).substr(0, 255));
}

void check_code(std::string_view input) {
  check_syntax(input);
  check_order(input.substr(0, input.size() / 2), input.substr(input.size() / 2));
  check_order(input, input.substr(0, input.size() / 2));
}

}  // namespace
}  // namespace shortcode

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shortcode::check_code(shortcode::as_text(data, size));
  return 0;
}
