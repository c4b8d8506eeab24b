#include "pg/import/plan.h"

#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Role;

CodeSourceColumn code_column_at(const Sheet& sheet, size_t position) {
  const auto known = exports::find_known_header(sheet.key_of(position));
  return {position, known ? known->quirk : exports::Quirk::none, sheet.has_hosts(position)};
}

// Drops the candidates whose cells cannot be codes, unless none has codes.
std::span<CodeSourceColumn> narrow_by_cells(const Sheet& sheet,
                                            std::span<CodeSourceColumn> candidates) {
  // A column that is empty in the first rows stays a candidate, because later rows may fill it.
  const auto is_out = [&](const CodeSourceColumn& candidate) {
    const Contents contents = sheet.contents_of(candidate.position);
    return contents.filled > 0 && !contents.could_hold_codes();
  };
  const auto has_codes = [&](const CodeSourceColumn& candidate) {
    return sheet.contents_of(candidate.position).could_hold_codes();
  };
  if (std::ranges::none_of(candidates, has_codes)) return candidates;
  return {candidates.begin(), std::remove_if(candidates.begin(), candidates.end(), is_out)};
}

// Whether the two name the same link in most of the first rows that have both.
bool agree(const Sheet& sheet, const CodeSourceColumn& a, const CodeSourceColumn& b) {
  size_t compared = 0;
  size_t alike = 0;
  for (const CsvRow& row : sheet.first_rows()) {
    if (row.at(a.position).empty() || row.at(b.position).empty()) continue;
    ++compared;
    if (is_same_link(a.cut(row.at(a.position)), b.cut(row.at(b.position)))) ++alike;
  }
  // A majority is enough, because a row in which the two differ is later refused on its own.
  if (compared > 0) return 2 * alike > compared;
  // Where no row has both, only a short URL or a path can stand in for a missing code.
  const Contents other = sheet.contents_of(b.position);
  return other.filled == 0 || sheet.contents_of(a.position).filled == 0 || other.holds_links();
}

class Planner {
 public:
  Planner(const Sheet& sheet, const Table& table, const Mappings& mappings)
      : sheet_(sheet), table_(table), mappings_(mappings), plan_{sheet, mappings} {}

  Plan make() {
    plan_.most_width = sheet_.width();
    for (const Mapping& mapping : mappings_.entries) claim_column(mapping);
    choose_url();
    choose_codes();
    require_one_url();
    if (const auto hosts = sheet_.find("domain"); !hosts.empty()) plan_.host = hosts.front();
    choose_fields();
    choose_switches();
    plan_.guards_formulas =
        !sheet_.find("short link").empty() && !sheet_.find("destination url").empty();
    if (sheet_.has_header()) limit_width();
    list_ignored();
    if (!plan_.has_codes() && !plan_.ignored.empty()) report_new_codes();
    return plan_;
  }

 private:
  void claim_column(const Mapping& mapping) {
    const Position position = position_of(mapping);
    if (mapping.column) use(position);
    if (mapping.column || !position) return;
    is_used_[*position] = true;
    for (const size_t namesake : sheet_.find(mapping.key)) is_used_[namesake] = true;
    plan_.most_width = std::max(plan_.most_width, *position + 1);
  }

  std::span<size_t> find_unused_if(FunctionRef<bool(size_t)> fits) const {
    const auto found = allocate<size_t>(sheet_.width());
    auto next = found.begin();
    for (size_t position = 0; position < sheet_.width(); ++position) {
      CHECK_FOR_INTERRUPTS();
      if (!is_used_[position] && fits(position)) *next++ = position;
    }
    return {found.begin(), next};
  }

  void list_ignored() {
    plan_.ignored = find_unused_if([&](size_t position) {
      return !sheet_.key_of(position).empty() || sheet_.contents_of(position).filled > 0;
    });
    plan_.ignored_lifetimes = find_unused_if(
        [&](size_t position) { return exports::speaks_of_lifetime(sheet_.key_of(position)); });
  }

  [[noreturn]] void report_new_codes() const {
    const auto ignoring = allocate<Mapping>(plan_.ignored.size());
    std::ranges::transform(plan_.ignored, ignoring.begin(), [&](size_t position) {
      return Mapping{sheet_.key_of(position), {}};
    });
    report_unclear_columns(
        sheet_, table_, mappings_,
        "every URL would get a new code, although an ignored column may hold its old one",
        {.url = plan_.url.position},
        psprintf(" To make new codes, pass %s.", write_columns_argument(mappings_, ignoring)));
  }

  Position use(Position position) {
    if (!position) return position;
    if (sheet_.has_header() && !sheet_.key_of(*position).empty() &&
        sheet_.find(sheet_.key_of(*position)).size() > 1) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("the header has \"%s\" twice", excerpt(sheet_.key_of(*position))),
              errhint("Rename or remove one of them."));
    }
    is_used_[*position] = true;
    if (sheet_.has_header()) plan_.least_width = std::max(plan_.least_width, *position + 1);
    plan_.most_width = std::max(plan_.most_width, *position + 1);
    return position;
  }

  // A cell that follows the URL, under no header, may be the part of the URL after a comma.
  void limit_width() {
    const size_t named = CsvRow{0, sheet_.names()}.width();
    if (sheet_.separator() == ',' && plan_.url.position == named - 1 && named < kMaxCells &&
        !is_used_[named]) {
      plan_.most_width = named;
    }
  }

  // Returns nothing if the file lacks the header, which is allowed only for the host or a mapping
  // with a default.
  [[nodiscard]] Position position_of(const Mapping& mapping) const {
    if (mappings_.are_positions && is_number(mapping.key)) {
      const size_t number = number_in(mapping.key);
      if (number >= 1 && number <= kMaxCells) return number - 1;
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("columns names the position %s, but positions go from 1 to %zu",
                     excerpt(mapping.key), kMaxCells));
    }
    if (const auto found = sheet_.find(mapping.key); !found.empty()) return found.front();
    if (mapping.fallback || exports::is_same_header(mapping.key, kHostKey)) return std::nullopt;
    report_absent(mapping);
  }

  [[noreturn]] void report_absent(const Mapping& mapping) const {
    const Mapping with_default{mapping.key, mapping.column, "go.example"};
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("columns names the header \"%s\", which the file lacks", excerpt(mapping.key)),
            sheet_.has_header() ? errdetail("%s", describe_columns(sheet_))
                                : errdetail("It has no header, so name its columns by position."),
            exports::is_same_header(mapping.key, kHostKey) && mapping.column
                ? errhint("To give every link one host, pass %s, with your own for go.example.",
                          write_columns_argument(mappings_, {&with_default, 1}))
                : 0);
  }

  // The columns under known headers of these roles, the likeliest first. A header that `columns`
  // names has lost its usual meaning. The name of the column `own` counts as one more known header.
  [[nodiscard]] std::span<size_t> find_known(std::initializer_list<Role> roles,
                                             const Column& own = {}) const {
    const auto rank = [&](size_t position) {
      const auto known = exports::find_known_header(sheet_.key_of(position));
      return known && std::ranges::count(roles, known->role) > 0 ? known->rank : SIZE_MAX;
    };
    const auto found = find_unused_if([&](size_t position) {
      const std::string_view header = sheet_.key_of(position);
      return find_unused(header) == position &&
             (rank(position) != SIZE_MAX || (own && exports::is_same_header(header, own.name)));
    });
    std::ranges::sort(found, {}, rank);
    return found;
  }

  [[nodiscard]] Position find_unused(std::string_view header) const {
    const auto found = sheet_.find(header);
    return found.empty() || is_used_[found.front()] ? Position{} : found.front();
  }

  // Finds the file's column for `column`: the mapped one, or else one with the same name, or else
  // the first with a known header.
  [[nodiscard]] Position find_for(const Column& column, Role role) const {
    if (const Mapping* mapping = mappings_.to(column)) return position_of(*mapping);
    if (const Position own = column ? find_unused(column.name) : Position{}) return own;
    const auto known = find_known({role});
    return known.empty() ? Position{} : known.front();
  }

  [[nodiscard]] Position first_with_urls(std::span<const size_t> positions) const {
    const auto found = std::ranges::find_if(
        positions, [&](size_t position) { return sheet_.contents_of(position).holds_urls(); });
    return found == positions.end() ? Position{} : *found;
  }

  [[nodiscard]] Position find_url() const {
    if (!sheet_.has_header())
      return sheet_.width() == 2 ? find_only_url(sheet_, mapped_code()) : Position{};
    if (const Position position = first_with_urls(find_known({Role::url}))) return position;
    if (const Position position = find_for(table_.url, Role::url)) return position;
    // "link" is the URL only if another column holds the code, as in Firebase's "short_link,link".
    // On its own it could be a list of short links.
    const bool has_code =
        mapped_code() || find_known({Role::code, Role::coupon, Role::code_or_url}).size() > 1;
    return has_code ? first_with_urls(find_known({Role::code_or_url})) : Position{};
  }

  [[nodiscard]] Position mapped_code() const {
    const Mapping* mapping = mappings_.to(table_.code);
    return mapping != nullptr ? position_of(*mapping) : Position{};
  }

  void choose_url() {
    if (!table_.url) return refuse_urls();
    if (const Mapping* mapping = mappings_.to(table_.url)) {
      plan_.url = {table_.url, position_of(*mapping), false, mapping->fallback};
      return;
    }
    plan_.url = {table_.url, use(find_url())};
    if (plan_.url.position) return;
    const auto codes = find_known({Role::code, Role::coupon});
    report_unclear_columns(
        sheet_, table_, mappings_,
        sheet_.has_header() ? "the file has no header that names a URL"
                            : "columns does not say which column holds the URL",
        {.code = mapped_code() || codes.size() != 1 ? mapped_code() : codes.front()});
  }

  // Refuses a header such as "slug,url,dest", in which "url" may be the short link. Each link would
  // then lead to itself.
  void require_one_url() const {
    const Position other = first_with_urls(find_known({Role::url}, table_.url));
    if (!plan_.url.position || !other || mappings_.to(table_.url) != nullptr) return;
    // The other headers, such as "long url", leave no doubt.
    if (!exports::is_same_header(sheet_.key_of(*plan_.url.position), "url")) return;
    report_rivals("URL", *plan_.url.position, *other,
                  {.code = plan_.codes.empty() ? Position{} : plan_.codes.front().position});
  }

  [[noreturn]] void report_rivals(const char* part, size_t a, size_t b, Choice known) const {
    const char* message = psprintf("both \"%s\" and \"%s\" could be the %s",
                                   excerpt(sheet_.key_of(a)), excerpt(sheet_.key_of(b)), part);
    report_unclear_columns(sheet_, table_, mappings_, message, known);
  }

  // A file of links must not lose its URLs unasked.
  void refuse_urls() {
    const Position position = first_with_urls(find_known({Role::url}));
    if (!position || find_table_column(*position)) return;
    const Mapping ignoring{sheet_.key_of(*position), {}};
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("the file has URLs, but space \"%s\" has no URL column", table_.space),
            errhint("To store only the codes, pass %s.",
                    write_columns_argument(mappings_, {&ignoring, 1})));
  }

  std::span<CodeSourceColumn> as_code_columns(std::span<const size_t> positions) const {
    const auto columns = allocate<CodeSourceColumn>(positions.size());
    std::ranges::transform(positions, columns.begin(),
                           [&](size_t position) { return code_column_at(sheet_, position); });
    return columns;
  }

  [[nodiscard]] std::span<CodeSourceColumn> find_code_candidates() const {
    if (!sheet_.has_header() && !mappings_.are_positions)
      return as_code_columns(std::array{size_t{0}});
    if (is_list_of_links(sheet_.names(), table_)) {
      return narrow_by_cells(
          sheet_,
          as_code_columns(find_known({Role::code, Role::coupon, Role::code_or_url}, table_.code)));
    }
    // A header that is the name of another of the table's columns belongs to that column.
    const auto known = find_known({Role::coupon}, table_.code);
    const auto end = std::remove_if(known.begin(), known.end(), [&](size_t position) {
      const Column column = find_table_column(position);
      return column && column.number != table_.code.number;
    });
    return narrow_by_cells(sheet_, as_code_columns({known.begin(), end}));
  }

  void choose_codes() {
    if (is_list_of_links(sheet_.names(), table_))
      plan_.second_links = as_code_columns(find_known({Role::second_link}));
    for (const CodeSourceColumn& column : plan_.second_links) use(column.position);

    if (const Mapping* mapping = mappings_.to(table_.code)) {
      const Position position = position_of(*mapping);
      if (!position) report_absent(*mapping);
      plan_.codes = as_code_columns({&*position, 1});
      if (const Position whole =
              first_with_urls(find_known({Role::code, Role::coupon, Role::code_or_url})))
        plan_.short_url = code_column_at(sheet_, *whole);
      return;
    }
    plan_.codes = find_code_candidates();
    for (const CodeSourceColumn& column : plan_.codes) {
      if (!agree(sheet_, plan_.codes.front(), column))
        report_rivals("code", plan_.codes.front().position, column.position,
                      {.url = plan_.url.position});
      use(column.position);
    }
    if (!plan_.codes.empty()) return require_no_statuses(plan_.codes.front().position);
    if (table_.url || plan_.has_codes()) return;
    report_unclear_columns(sheet_, table_, mappings_, "the file has no header that names a code");
  }

  // Refuses a header such as "old,url,code", in which "code" holds HTTP statuses and the real codes
  // are under a header that we do not know.
  void require_no_statuses(size_t position) const {
    if (!table_.url || !sheet_.contents_of(position).holds_statuses()) return;
    const auto could_be_code = [&](size_t other) {
      return sheet_.contents_of(other).could_hold_codes();
    };
    if (find_unused_if(could_be_code).empty()) return;
    report_unclear_columns(sheet_, table_, mappings_,
                           psprintf("column \"%s\" seems to hold HTTP statuses, and not codes",
                                    excerpt(sheet_.key_of(position))),
                           {.url = plan_.url.position});
  }

  // The table's column that has the header's name, and that can be given a value.
  [[nodiscard]] Column find_table_column(size_t position) const {
    Column found;
    Relation relation = table_open(table_.id, NoLock);
    for (int i = 0; i < relation->rd_att->natts && !found; ++i) {
      const FormData_pg_attribute* column = TupleDescAttr(relation->rd_att, i);
      if (!column->attisdropped && !bms_is_member(column->attnum, table_.generated_columns) &&
          exports::is_same_header(NameStr(column->attname), sheet_.key_of(position))) {
        found = column_at(table_.id, column->attnum);
      }
    }
    table_close(relation, NoLock);
    return found;
  }

  [[nodiscard]] bool could_have_hosts() const {
    const auto has_some = [&](const CodeSourceColumn& column) {
      return column.has_hosts || sheet_.contents_of(column.position).urls > 0;
    };
    return plan_.host || plan_.short_url || std::ranges::any_of(plan_.codes, has_some) ||
           std::ranges::any_of(plan_.second_links, has_some);
  }

  void add_field(const FieldSource& source) {
    const AttrNumber number = source.column.number;
    if (!source.column || number == table_.code.number || number == table_.url.number ||
        std::exchange(has_field_[number], true)) {
      return;
    }
    use(source.position);
    fields_[field_count_++] = source;
    if (number == table_.scope.number) std::swap(fields_[0], fields_[field_count_ - 1]);
  }

  void choose_fields() {
    for (const Mapping& mapping : mappings_.entries) {
      const Position position = position_of(mapping);
      const bool is_host = !position && exports::is_same_header(mapping.key, kHostKey);
      if (is_host && !mapping.fallback && !could_have_hosts()) report_absent(mapping);
      if (is_host) use(plan_.host);
      add_field({mapping.column, position, is_host, mapping.fallback});
    }
    plan_.expiry = use(find_for(table_.expiry, Role::expiry));
    if (plan_.expiry) add_field({table_.expiry, plan_.expiry});
    plan_.start = use(find_for(table_.start, Role::start));
    if (plan_.start) add_field({table_.start, plan_.start});
    const Column created = find_column(table_.id, "created_at");
    if (const Position position = find_for(created, Role::created)) add_field({created, position});
    // In a space with no URLs, the other columns are what a code means, such as a coupon's
    // discount. So they are matched to the table's by name.
    for (size_t position = 0; !table_.url && position < sheet_.names().size(); ++position) {
      CHECK_FOR_INTERRUPTS();
      if (!is_used_[position]) add_field({find_table_column(position), position});
    }
    plan_.fields = fields_.first(field_count_);
  }

  // A header such as "disabled" stays a switch even if its column is stored, unless `columns` names
  // it.
  void choose_switches() {
    const auto switches = allocate<Switch>(sheet_.names().size());
    auto next = switches.begin();
    for (size_t position = 0; position < sheet_.names().size(); ++position) {
      CHECK_FOR_INTERRUPTS();
      const auto known = exports::find_known_header(sheet_.key_of(position));
      const auto names_it = [&](const Mapping& each) {
        return exports::is_same_header(each.key, sheet_.key_of(position));
      };
      if (!known || known->role < Role::off_if_true ||
          std::ranges::any_of(mappings_.entries, names_it))
        continue;
      *next++ = {*use(position), known->role};
    }
    plan_.switches = {switches.begin(), next};
  }

  const Sheet& sheet_;
  const Table& table_;
  const Mappings& mappings_;
  Plan plan_;
  std::span<bool> is_used_ = allocate<bool>(kMaxCells);
  std::span<bool> has_field_ = allocate<bool>(MaxHeapAttributeNumber + 1);
  std::span<FieldSource> fields_ =
      allocate<FieldSource>(mappings_.entries.size() + sheet_.width() + 3);
  size_t field_count_ = 0;
};

}  // namespace

bool is_same_link(const exports::ShortLink& a, const exports::ShortLink& b) {
  if (a.code == b.code) return true;
  const auto decoded = [](const exports::ShortLink& link) {
    return link.is_escaped ? exports::percent_decode(link.code, allocate<char>(link.code.size()))
                           : link.code;
  };
  const auto ends_in = [&](const exports::ShortLink& whole, const exports::ShortLink& end) {
    const std::string_view path = decoded(whole);
    const std::string_view code = decoded(end);
    return path == code || (!whole.host.empty() && end.host.empty() && path.ends_with(code) &&
                            path[path.size() - code.size() - 1] == '/');
  };
  return ends_in(a, b) || ends_in(b, a);
}

Plan make_plan(const Sheet& sheet, const Table& table, const Mappings& mappings) {
  return Planner(sheet, table, mappings).make();
}

}  // namespace shortcode
