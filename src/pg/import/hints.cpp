#include "pg/import/hints.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

Position find_only(const Sheet& sheet, Position taken, bool (Contents::*fits)() const) {
  Position found;
  for (size_t position = 0; position < sheet.width(); ++position) {
    CHECK_FOR_INTERRUPTS();
    if (position == taken || !(sheet.contents_of(position).*fits)()) continue;
    if (std::exchange(found, position)) return std::nullopt;
  }
  return found;
}

// Whole URLs under an unknown header may be any pages, and figures may be clicks or dates. So
// neither is ever proposed as the codes.
Position find_only_code(const Sheet& sheet, Position url) {
  const Position found = find_only(sheet, url, &Contents::could_hold_codes);
  if (!found) return found;
  const Contents contents = sheet.contents_of(*found);
  return contents.is_mostly(contents.urls + contents.figures) ? Position{} : found;
}

const char* write_choice(const Sheet& sheet, const Table& table, const Mappings& given,
                         Choice choice, bool by_position) {
  const auto key_of = [&](Position position, std::string_view blank) -> std::string_view {
    return !position     ? blank
           : by_position ? psprintf("%zu", *position + 1)
                         : sheet.key_of(*position);
  };
  const bool is_named = sheet.has_header() && !by_position;
  const std::array<Mapping, 2> changes{
      {{key_of(choice.code, is_named ? "<header of the codes>" : "<position of the codes>"),
        table.code},
       {key_of(choice.url, is_named ? "<header of the URLs>" : "<position of the URLs>"),
        table.url}}};
  const bool has_only_urls = table.url && sheet.width() == 1;
  return write_columns_argument(
      by_position ? Mappings{} : given,
      std::span(changes).first(table.url ? 2 : 1).subspan(has_only_urls ? 1 : 0));
}

}  // namespace

const char* describe_columns(const Sheet& sheet) {
  StringInfoData list;
  initStringInfo(&list);
  for (size_t position = 0; position < sheet.width(); ++position) {
    const std::string_view key = sheet.key_of(position);
    const auto rows = sheet.first_rows();
    const auto row =
        std::ranges::find_if(rows, [&](auto& each) { return !each.at(position).empty(); });
    const bool is_secret = exports::has_role(key, {exports::Role::off_if_filled});
    appendStringInfo(&list, "%s\"%s\" (%s)", position == 0 ? "" : ", ", excerpt(key),
                     row == rows.end() ? "empty"
                     : is_secret       ? "not shown"
                                       : excerpt(row->at(position)));
  }
  return psprintf("The columns and their first values are %s.", list.data);
}

Position find_only_url(const Sheet& sheet, Position code) {
  return find_only(sheet, code, &Contents::holds_urls);
}

void report_unclear_columns(const Sheet& sheet, const Table& table, const Mappings& given,
                            const char* message, Choice known, const char* advice) {
  if (table.url && !known.url) known.url = find_only_url(sheet, known.code);
  if (!known.code && (known.url || !table.url)) known.code = find_only_code(sheet, known.url);

  // A header that appears twice, as an empty one may, cannot name a column.
  const auto is_repeated = [&](Position position) {
    return position && sheet.has_header() && sheet.find(sheet.key_of(*position)).size() > 1;
  };
  const bool by_position = is_repeated(known.code) || is_repeated(known.url);
  const auto is_known = [](auto name) { return exports::find_known_header(name).has_value(); };
  if (sheet.has_header() && given.entries.empty() &&
      std::ranges::none_of(sheet.names(), is_known)) {
    advice = psprintf("%s If line %lld is a row, and no header, pass %s.", advice,
                      static_cast<long long>(sheet.body().number),
                      write_choice(sheet, table, given, known, true));
  }
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("%s", message),
          errdetail("%s", describe_columns(sheet)),
          errhint("Say which column is which, as in %s.%s",
                  write_choice(sheet, table, given, known, by_position), advice));
}

}  // namespace shortcode
