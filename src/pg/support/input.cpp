#include "pg/support/input.h"

#include "core/crypto.h"
#include "core/url.h"
#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr const char* kCodeCharacters =
    "A code holds only the letters A to Z and a to z, digits, \"_\" and \"-\".";

const char* join(std::span<const std::string_view> words) {
  StringInfo joined = makeStringInfo();
  for (const std::string_view word : words.first(std::min<size_t>(words.size(), 20)))
    append_item(joined, excerpt(word));
  return joined->data;
}

[[noreturn]] void report_url(const UrlFault& fault, std::string_view url,
                             std::span<const std::string_view> schemes, size_t element) {
  using Kind = UrlFault::Kind;
  const char* subject = element == 0 ? "URL" : psprintf("URL in element %zu", element);
  const int invalid = ERRCODE_INVALID_PARAMETER_VALUE;
  switch (fault.kind) {
    case Kind::empty:
      ereport(ERROR, errcode(invalid), errmsg("%s is empty", subject));
    case Kind::too_long:
      ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("%s is too long", subject),
              errdetail("It has %zu bytes, and the limit is %zu.", url.size(), kMaxUrlBytes));
    case Kind::control_character:
      ereport(ERROR, errcode(invalid),
              errmsg("%s contains the control character %s", subject,
                     describe_character(fault.culprit, 0)),
              errhint("Remove line breaks and tabs, or percent-encode them."));
    case Kind::no_scheme:
      ereport(ERROR, errcode(invalid), errmsg("%s has no scheme: \"%s\"", subject, excerpt(url)),
              errhint("Start it with a scheme, such as \"https://\"."));
    case Kind::scheme_not_allowed:
      ereport(
          ERROR, errcode(invalid),
          errmsg("%s has the scheme \"%s\", which is not allowed", subject, excerpt(fault.culprit)),
          errdetail("The allowed schemes are: %s.", join(schemes)),
          errhint("To allow it, add it to the space's setting schemes."));
    case Kind::harmful_scheme:
      ereport(
          ERROR, errcode(invalid),
          errmsg("%s has the scheme \"%s\", which is not allowed", subject, excerpt(fault.culprit)),
          errdetail("It can run code or read a visitor's data."));
    case Kind::no_host:
      ereport(ERROR, errcode(invalid), errmsg("%s has no host: \"%s\"", subject, excerpt(url)),
              errhint("A web address starts like \"https://example.com\"."));
    case Kind::malformed:
      break;
  }
  // Beyond ASCII, the character may be invisible, or look like another.
  const char* place = fault.character < 0x80 ? ""
                                             : psprintf(" at the character U+%04X",
                                                        static_cast<unsigned>(fault.character));
  ereport(ERROR, errcode(invalid),
          errmsg("%s is malformed%s: \"%s\"", subject, place, excerpt(url)),
          errdetail("%s.", excerpt(fault.culprit)));
}

[[noreturn]] void report_alphabet(const AlphabetFault& fault, std::string_view specification) {
  using Kind = AlphabetFault::Kind;
  const int invalid = ERRCODE_INVALID_PARAMETER_VALUE;
  switch (fault.kind) {
    case Kind::unknown_name:
      ereport(ERROR, errcode(invalid), errmsg("unknown alphabet \"%s\"", excerpt(specification)),
              errhint("Use \"unambiguous\", \"crockford\", \"base36\", \"base62\", or your own "
                      "symbols, as in \"symbols:0123456789\"."));
    case Kind::bad_symbol:
      ereport(ERROR, errcode(invalid),
              errmsg("alphabet has the invalid symbol %s",
                     describe_character(specification, fault.offset)),
              errdetail("%s", kCodeCharacters));
    case Kind::repeated_symbol:
      ereport(ERROR, errcode(invalid),
              errmsg("alphabet repeats the symbol %s",
                     describe_character(specification, fault.offset)));
    case Kind::too_few_symbols:
      break;
  }
  ereport(ERROR, errcode(invalid), errmsg("alphabet needs at least two symbols"));
}

const char* describe(const FormatFault& fault, std::string_view picture) {
  using Kind = FormatFault::Kind;
  switch (fault.kind) {
    case Kind::too_long:
      return psprintf("format cannot give codes of more than %d characters", kMaxCodeLength);
    case Kind::bad_column:
      return "format can have only one {column}, which stands first and holds a column's name";
    case Kind::column_with_star:
      return "format cannot have both a {column} and a \"*\"";
    case Kind::bad_character:
      return psprintf("format has the invalid character %s",
                      describe_character(picture, fault.offset));
    case Kind::repeated_mark:
      return psprintf("format has more than one \"%c\"", picture[fault.offset]);
    case Kind::symbol_after_check:
      return "format has symbols after its check symbol \"?\"";
    case Kind::no_symbols:
      return "format needs a \"#\" or a \"*\"";
    case Kind::separator_in_alphabet:
      break;
  }
  return "format cannot be used with an alphabet that has \"-\" or \"_\"";
}

}  // namespace

bool check_code(std::string_view text, [[maybe_unused]] Node* soft_errors) {
  const auto fault = find_code_fault(text);
  if (!fault) return true;
  if (fault->kind == CodeFault::Kind::empty) {
    errsave(soft_errors, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("a code cannot be empty"), errhint("Pass NULL to give no code."));
  } else if (fault->kind == CodeFault::Kind::too_long) {
    errsave(soft_errors, errcode(ERRCODE_STRING_DATA_RIGHT_TRUNCATION),
            errmsg("a code cannot be longer than %d characters", kMaxCodeLength));
  } else {
    errsave(soft_errors, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("invalid character %s in code \"%s\"", describe_character(text, fault->offset),
                   excerpt(text)),
            errdetail("%s", kCodeCharacters));
  }
  return false;
}

void check_slug(std::string_view text) {
  if (text.empty()) check_code(text);
  if (text.size() > kMaxCodeLength) {
    ereport(ERROR, errcode(ERRCODE_STRING_DATA_RIGHT_TRUNCATION),
            errmsg("a code cannot be longer than %d bytes", kMaxCodeLength));
  }
  if (const auto offset = find_space_or_control(text, database_encoding())) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("invalid character %s in code \"%s\"", describe_character(text, *offset),
                   excerpt(text)),
            errdetail("A code cannot hold white space or control characters."));
  }
}

Alphabet parse_alphabet(std::string_view specification) {
  const auto parsed = Alphabet::parse(specification);
  if (const auto* fault = std::get_if<AlphabetFault>(&parsed)) {
    report_alphabet(*fault, specification);
  }
  return *std::get_if<Alphabet>(&parsed);
}

Format parse_format(std::string_view picture, const Alphabet& alphabet) {
  const auto parsed = Format::parse(picture, alphabet);
  if (const auto* fault = std::get_if<FormatFault>(&parsed)) {
    if (fault->kind == FormatFault::Kind::column_with_star) {
      ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
              errmsg("%s", describe(*fault, picture)),
              errdetail("Nothing would tell where the prefix ends."),
              errhint("Write a \"#\" for each symbol."));
    }
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("%s", describe(*fault, picture)),
            errhint("In a format such as \"SUMMER-####-###?\", \"#\" is a symbol, \"*\" is as many "
                    "more as needed, and \"?\" is the check symbol. Letters, digits, \"-\" and "
                    "\"_\" stand for themselves."));
  }
  return *std::get_if<Format>(&parsed);
}

void check_length(const char* name, int length) {
  if (length >= 1 && length <= kMaxCodeLength) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("%s must be between 1 and %d, not %d", name, kMaxCodeLength, length));
}

void check_max_fill(double max_fill) {
  if (max_fill > 0 && max_fill <= 1) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("max_fill must be above 0 and at most 1, not %g", max_fill),
          errhint("It is a share: 0.01 means one percent."));
}

void check_key(std::string_view key) {
  if (ff1::is_key_size(key.size())) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("key must have 16, 24 or 32 bytes, not %zu", key.size()));
}

std::string_view check_url(std::string_view typed, std::span<const std::string_view> schemes,
                           size_t element) {
  const Encoding encoding = database_encoding();
  const std::string_view url = trim_space(typed, encoding);
  if (const auto fault = find_url_fault(url, schemes, encoding)) {
    report_url(*fault, url, schemes, element);
  }
  return url;
}

void check_row_count(size_t count) {
  constexpr size_t kMaxRows = 10'000'000;
  if (count <= kMaxRows) return;
  ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
          errmsg("one call cannot take more than %zu rows", kMaxRows),
          errhint("Split them over several calls."));
}

}  // namespace shortcode
