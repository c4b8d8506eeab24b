#include "pg/support/text.h"

namespace shortcode {
namespace {

// SQL_ASCII does not say where a character ends, and half of one cannot be sent to the client.
bool is_unknown_byte(char c) {
  return IS_HIGHBIT_SET(c) && GetDatabaseEncoding() == PG_SQL_ASCII;
}

}  // namespace

std::string_view in_lower_case(std::string_view text) {
  const std::span<char> lower = allocate<char>(text.size());
  std::ranges::transform(text, lower.begin(), to_lower);
  return {lower.data(), lower.size()};
}

const char* excerpt(std::string_view text) {
  constexpr int kMaxBytes = 80;
  const size_t size = pg_mbcliplen(text.data(), static_cast<int>(text.size()), kMaxBytes);
  // The buffer is no larger than needed, because a batch may keep messages for a million refused
  // rows.
  constexpr size_t kEscapeSize = sizeof "\\xFF" - 1;
  const std::string_view start = text.substr(0, size);
  const size_t escapes = std::ranges::count_if(start, is_unknown_byte);
  char* shown = static_cast<char*>(palloc(size + escapes * kEscapeSize + sizeof "..."));
  char* end = shown;
  for (const char c : start) {
    if (is_unknown_byte(c)) {
      end += snprintf(end, kEscapeSize + 1, "\\x%02X", to_byte(c));
    } else {
      *end++ = c;
    }
  }
  strlcpy(end, size < text.size() ? "..." : "", sizeof "...");
  return shown;
}

const char* describe_character(std::string_view text, size_t offset) {
  const std::string_view rest = text.substr(offset);
  const int size = pg_mbcharcliplen(rest.data(), static_cast<int>(rest.size()), 1);
  unsigned code_point = to_byte(rest.front());
  if (code_point >= ' ' && code_point <= '~') return psprintf("\"%c\"", rest.front());
  if (code_point > 0x7f) {
    if (database_encoding() != Encoding::utf8)
      return psprintf("\"%s\"", excerpt(rest.substr(0, size)));
    code_point = utf8_to_unicode(reinterpret_cast<const unsigned char*>(rest.data()));
  }
  if (code_point <= 0x9f) return psprintf("U+%04X", code_point);
  return psprintf("\"%.*s\" (U+%04X)", size, rest.data(), code_point);
}

Datum text_array_of(std::span<const std::string_view> items, Oid element_type) {
  const auto texts = allocate<Datum>(items.size());
  std::ranges::transform(items, texts.begin(), text_of);
  return PointerGetDatum(construct_array(texts.data(), static_cast<int>(texts.size()), element_type,
                                         -1, false, TYPALIGN_INT));
}

std::string_view call_type_output(Oid type, Datum value) {
  Oid output = InvalidOid;
  bool has_varying_size = false;
  getTypeOutputInfo(type, &output, &has_varying_size);
  return OidOutputFunctionCall(output, value);
}

Datum call_type_input(Oid type, int32 modifier, std::string_view text) {
  Oid input = InvalidOid;
  Oid parameter = InvalidOid;
  getTypeInputInfo(type, &input, &parameter);
  return OidInputFunctionCall(input, pnstrdup(text.data(), text.size()), parameter, modifier);
}

}  // namespace shortcode
