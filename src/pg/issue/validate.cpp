#include "pg/issue/validate.h"

#include "pg/support/input.h"

namespace shortcode {

namespace {

void check_against_pattern(const Space& space, std::string_view alias) {
  check_slug(alias);
  if (could_generate(space.generator, alias) ||
      RE_compile_and_execute(space.config.alias_pattern, const_cast<char*>(alias.data()),
                             static_cast<int>(alias.size()), REG_ADVANCED, DEFAULT_COLLATION_OID, 0,
                             nullptr)) {
    return;
  }
  ereport(
      ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
      errmsg("alias \"%s\" does not match the pattern of space \"%s\"", excerpt(alias),
             space.config.name),
      errdetail("The pattern is %s.", excerpt(view_of(space.config.settings["alias_pattern"]))));
}

// Whether the given values leave the row live, with no start or expiry. Only such a link can be
// shared by reuse. Columns that are left to their defaults are not checked.
bool asks_for_lasting_link(const Table& table, const Row& row) {
  const auto gives = [&](const Column& column) {
    return !row.value_of(column.number).value_or(kNull).isnull;
  };
  const auto is_met = [&](const Requirement& requirement) {
    return meets(requirement,
                 row.value_of(requirement.column.number).value_or(requirement.values[0]));
  };
  return !gives(table.expiry) && !gives(table.start) &&
         std::ranges::all_of(table.live_when, is_met);
}

}  // namespace

void check_alias(const Space& space, std::string_view alias) {
  if (!space.config.takes_aliases && !could_generate(space.generator, alias)) {
    ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
            errmsg("\"%s\" is not a code that space \"%s\" could have made", excerpt(alias),
                   space.config.name),
            errdetail("The space takes no aliases."),
            errhint("Leave the code out, or give NULL, to have one made."));
  }
  if (space.config.alias_pattern != nullptr && space.table().has_text_codes()) {
    check_against_pattern(space, alias);
  } else {
    check_code(alias);
  }
  if (!space.config.reserved.contains(alias)) return;
  ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
          errmsg("alias \"%s\" is a reserved word", excerpt(alias)),
          errhint("Choose another alias."));
}

void evaluate_defaults(const Table& table, std::span<Item> batch) {
  const bool has_volatile_scope = table.scope_default == Default::new_each_time;
  if (!has_volatile_scope && !table.prefix) return;
  for (Item& item : batch) {
    CHECK_FOR_INTERRUPTS();
    if (item.state == Item::State::refused) continue;
    if (has_volatile_scope) item.row = &with_value_for(table, *item.row, table.scope);
    if (table.prefix && item.origin != Item::Origin::alias)
      item.row = &with_value_for(table, *item.row, table.prefix);
  }
}

void validate(const Space& space, Item& item, size_t element) {
  const Table& table = space.table();
  if (item.has_url()) item.url = check_url(item.url, space.config.schemes, element);
  if (item.origin == Item::Origin::alias) {
    if (!item.is_imported) {
      check_alias(space, item.code);
    } else if (table.has_text_codes()) {
      check_slug(item.code);
    } else {
      check_code(item.code);
    }
    item.state = Item::State::proposed;
    return;
  }
  if (space.strategy().on_validate != nullptr) space.strategy().on_validate(space.generator, item);
  item.row = &with_prefix(space.generator, *item.row);
  item.is_reusable = space.config.reuse && item.has_url() && !item.wants_own_row &&
                     asks_for_lasting_link(table, *item.row);
}

}  // namespace shortcode
