// A picture, a line break, and then what someone typed.
#include "core/format.h"
#include "support.h"

namespace shortcode {
namespace {

// Whatever is read is a code that the format writes, and that reads as itself.
void check_reading(const Format& format, std::string_view typed) {
  CodeBuffer buffer;
  const auto code = format.read(typed, Encoding::utf8, buffer);
  if (!code) return;
  REQUIRE(!find_code_fault(*code));

  CodeBuffer other;
  REQUIRE(format.read(*code, Encoding::other, other) == code);
  std::string written(format.symbols_in(*code, other).substr(0, format.length_of(*code)));
  written.resize(format.size_for(format.length_of(*code)));
  format.arrange(written);
  REQUIRE(format.has_prefix() ? code->ends_with(written) : written == *code);
}

void check_format(std::string_view input) {
  const std::string_view picture = input.substr(0, input.find('\n'));
  for (const char* name : {"crockford", "unambiguous", "base62", "symbols:0123456789"}) {
    const auto parsed = Format::parse(picture, std::get<Alphabet>(Alphabet::parse(name)));
    if (const auto* format = std::get_if<Format>(&parsed)) {
      check_reading(*format, input.substr(picture.size()));
    } else {
      REQUIRE(std::get<FormatFault>(parsed).offset <= picture.size());
    }
  }
}

}  // namespace
}  // namespace shortcode

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  shortcode::check_format(shortcode::as_text(data, size));
  return 0;
}
