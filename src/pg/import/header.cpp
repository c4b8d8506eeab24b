#include "pg/import/header.h"

#include "pg/support/json.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

using exports::Role;
using Names = std::span<const std::string_view>;

constexpr int kMaxRowsAboveHeader = 50;
constexpr size_t kMaxHeaderBytes = 1U << 16U;
constexpr std::string_view kHost = "host";

struct Mapping {
  std::string_view header;
  Column column;  // none to ignore the header
};
using Mappings = std::span<const Mapping>;

Mappings read_mappings(const Table& table, NullableDatum columns) {
  if (columns.isnull) return {};
  Jsonb* object = DatumGetJsonbP(columns.value);
  const auto refuse = [] {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("columns must be a JSON object from headers to column names"),
            errhint("Write it as '{\"title\": \"title\", \"host\": \"domain\"}'."));
  };
  if (!JB_ROOT_IS_OBJECT(object) || JB_ROOT_COUNT(object) > MaxHeapAttributeNumber) refuse();
  const auto mappings = allocate<Mapping>(JB_ROOT_COUNT(object));
  auto next = mappings.begin();
  std::array<bool, MaxHeapAttributeNumber + 1> is_mapped{};
  for_each_member(&object->root, [&](std::string_view header, const JsonbValue& value) {
    if (value.type != jbvString && value.type != jbvNull) refuse();
    const Column column =
        value.type == jbvNull ? Column{} : require_column(table.id, string_in(value));
    if (column && is_mapped[column.number]) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("columns maps two headers to column \"%s\"", column.name));
    }
    is_mapped[column.number] = true;
    *next++ = {header, column};
  });
  return mappings;
}

const char* list_of(Names names) {
  StringInfoData list;
  initStringInfo(&list);
  for (const std::string_view name : names) {
    if (!name.empty())
      appendStringInfo(&list, "%s\"%s\"", list.len == 0 ? "" : ", ", excerpt(name));
  }
  return list.data;
}

// One line, taken for the header.
class Candidate {
 public:
  Candidate(const Table& table, Mappings mappings, Names names)
      : table_(table), mappings_(mappings), names_(names) {
    std::iota(by_name_.begin(), by_name_.end(), 0);
    std::ranges::sort(by_name_, [&](size_t a, size_t b) {
      return std::pair(exports::compare_headers(names[a], names[b]), a) < std::pair(0, b);
    });
    for (const Mapping& mapping : mappings) {
      if (const Cell cell = find(mapping.header)) is_used_[*cell] = true;
    }
  }

  // 0 if it cannot be the header.
  [[nodiscard]] int merit() const {
    if (!cell_for(table_.url, {Role::url})) return 0;
    return cell_for(table_.code, {Role::code, Role::escaped_code, Role::path, Role::short_url}) ? 2
                                                                                                : 1;
  }

  void fill(Header& header) {
    header.names = names_;
    header.url = use(cell_for(table_.url, {Role::url}));
    choose_codes(header);
    header.host = find_known({Role::host}, true);
    header.expiry = use(cell_for(table_.expiry, {Role::expiry}));
    header.guards_formulas = find("short link") && find("destination url");
    choose_fields(header);

    const auto ignored = copy_of(names_);
    for (size_t i = 0; i < ignored.size(); ++i) ignored[i] = is_used_[i] ? "" : ignored[i];
    if (const char* list = list_of(ignored); *list != '\0') {
      ereport(NOTICE, errmsg("ignoring the headers %s", list),
              errhint("To store one, map it to a column with the argument columns."));
    }
  }

 private:
  // From left to right.
  [[nodiscard]] std::span<size_t> find_all(std::string_view header) const {
    const auto precedes = [](auto a, auto b) { return exports::compare_headers(a, b) < 0; };
    const auto name = [&](size_t cell) { return names_[cell]; };
    return {std::ranges::lower_bound(by_name_, header, precedes, name),
            std::ranges::upper_bound(by_name_, header, precedes, name)};
  }

  [[nodiscard]] Cell find(std::string_view header) const {
    const std::span<size_t> cells = find_all(header);
    return cells.empty() ? Cell{} : cells[0];
  }

  // A header that `columns` names has lost its usual meaning, unless `even_if_used`.
  [[nodiscard]] Cell find_known(std::initializer_list<Role> roles,
                                bool even_if_used = false) const {
    for (const exports::KnownHeader& known : exports::known_headers()) {
      const Cell cell = std::ranges::count(roles, known.role) > 0 ? find(known.name) : Cell{};
      if (cell && (even_if_used || !is_used_[*cell])) return cell;
    }
    return {};
  }

  [[nodiscard]] const Mapping* mapping_to(const Column& column) const {
    const auto found = std::ranges::find_if(
        mappings_, [&](const Mapping& m) { return column && m.column.number == column.number; });
    return found == mappings_.end() ? nullptr : &*found;
  }

  [[nodiscard]] Cell cell_for(const Column& column, std::initializer_list<Role> roles) const {
    const Mapping* mapping = mapping_to(column);
    return mapping != nullptr ? find(mapping->header) : find_known(roles);
  }

  [[nodiscard]] Role role_of_code(size_t cell) const {
    for (const exports::KnownHeader& known : exports::known_headers()) {
      if (exports::is_same_header(known.name, names_[cell])) return known.role;
    }
    return Role::code;
  }

  Cell use(Cell cell) {
    if (!cell) return cell;
    if (find_all(names_[*cell]).size() > 1) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("the header has \"%s\" twice", excerpt(names_[*cell])),
              errhint("Rename or remove one of them."));
    }
    is_used_[*cell] = true;
    return cell;
  }

  void choose_codes(Header& header) {
    const auto short_urls = allocate<size_t>(names_.size());
    size_t count = 0;
    const Cell code = use(cell_for(table_.code, {Role::code, Role::escaped_code, Role::path}));
    const bool is_whole_url = code && role_of_code(*code) == Role::short_url;
    if (is_whole_url) {
      short_urls[count++] = *code;
    } else {
      if (code) header.code = {*code, role_of_code(*code)};
      while (const Cell cell = use(find_known({Role::short_url}))) short_urls[count++] = *cell;
    }
    header.short_urls = short_urls.first(count);
  }

  void choose_fields(Header& header) {
    const auto fields = allocate<FieldCell>(mappings_.size() + 2);
    size_t count = 0;
    const auto add = [&](Cell cell, const Column& column) {
      fields[count++] = {use(cell), column.field, column.type};
      if (column.number == table_.scope.number) std::swap(fields[0], fields[count - 1]);
    };
    for (const Mapping& mapping : mappings_) {
      const Cell cell = find(mapping.header);
      const bool is_host = exports::is_same_header(mapping.header, kHost) &&
                           (header.host || !header.short_urls.empty());
      if (!cell && !is_host) {
        ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
                errmsg("columns names the header \"%s\", which the file lacks",
                       excerpt(mapping.header)),
                errdetail("Its headers are %s.", list_of(names_)));
      }
      const AttrNumber number = mapping.column.number;
      if (!cell) use(header.host);
      if (mapping.column && number != table_.code.number && number != table_.url.number)
        add(cell, mapping.column);
    }
    const Column created = find_column(table_.id, "created_at");
    if (created && mapping_to(created) == nullptr) {
      if (const Cell cell = find_known({Role::created})) add(cell, created);
    }
    if (header.expiry && table_.expiry && mapping_to(table_.expiry) == nullptr)
      add(header.expiry, table_.expiry);
    header.fields = fields.first(count);
  }

  const Table& table_;
  Mappings mappings_;
  Names names_;
  std::span<size_t> by_name_ = allocate<size_t>(names_.size());
  std::span<bool> is_used_ = allocate<bool>(names_.size());
};

void refuse_other_formats(std::string_view file) {
  const std::string_view start = trim_space(file, database_encoding());
  const std::string_view second =
      start.empty() ? "" : trim_space(start.substr(1), database_encoding());
  const bool is_json =
      start.starts_with('{') || (start.starts_with('[') && second.find_first_of("{[\"]") == 0);
  if (!is_json && !start.starts_with('<')) return;
  ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
          errmsg("line %lld starts %s, not CSV",
                 static_cast<long long>(std::count(file.begin(), start.begin(), '\n')) + 1,
                 is_json ? "JSON" : "HTML or XML"),
          errhint("Export the links as CSV."));
}

// A line with no separator gets the tab, which cuts no URL in two.
std::pair<char, Names> split_by_likeliest(std::string_view line) {
  std::pair<char, Names> best{'\t', split_line(line, '\t')};
  for (const char separator : {',', ';'}) {
    const Names names = split_line(line, separator);
    if (names.size() > best.second.size()) best = {separator, names};
  }
  return best;
}

}  // namespace

Header read_header(std::string_view file, const Table& table, NullableDatum columns) {
  const Mappings mappings = read_mappings(table, columns);
  refuse_other_formats(file);

  // The first line with a URL's and a code's header, or else the first with a URL's.
  Header header{};
  Header widest{};
  int best = 0;
  Lines lines{file};
  for (int seen = 0; !lines.rest.empty() && seen < kMaxRowsAboveHeader && best < 2;) {
    CHECK_FOR_INTERRUPTS();
    std::string_view line = lines.take().substr(0, kMaxHeaderBytes);
    if (line.starts_with("\ufeff")) line.remove_prefix(std::string_view("\ufeff").size());
    if (line.find_first_not_of(" \t,;\r\n") == std::string_view::npos) continue;
    ++seen;
    const auto [separator, names] = split_by_likeliest(line);
    const Header found{.separator = separator, .body = lines, .names = names};
    if (names.size() > widest.names.size()) widest = found;
    if (const int merit = Candidate(table, mappings, names).merit(); merit > best) {
      best = merit;
      header = found;
    }
  }
  if (best == 0) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            widest.names.empty()
                ? errmsg("the file is empty")
                : errmsg("the file has no header that names a URL; line %lld has %s",
                         static_cast<long long>(widest.body.number), list_of(widest.names)),
            errhint("Start it with a line such as \"code,url\", or map its headers with the "
                    "argument columns."));
  }
  Candidate(table, mappings, header.names).fill(header);
  return header;
}

}  // namespace shortcode
