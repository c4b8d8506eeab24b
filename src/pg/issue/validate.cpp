#include "pg/issue/validate.h"

#include "pg/support/input.h"

namespace shortcode {

void check_alias(const Space& space, std::string_view alias) {
  check_code(alias);
  if (!space.config.reserved.contains(alias)) return;
  ereport(ERROR, errcode(ERRCODE_RESERVED_NAME),
          errmsg("alias \"%s\" is a reserved word", excerpt(alias)),
          errhint("Choose another alias."));
}

void validate(const Space& space, Item& item, size_t element) {
  if (item.has_url()) item.url = check_url(item.url, space.config.schemes, element);
  if (item.origin == Item::Origin::alias) {
    check_alias(space, item.code);
    item.state = Item::State::proposed;
  } else if (space.config.reuse && item.has_url()) {
    item.is_reusable = item.row->value_of(space.table().expiry.number).value_or(kNull).isnull;
  }
}

}  // namespace shortcode
