#include "pg/space/survey.h"

namespace shortcode {

void survey_codes(const Space& space, FunctionRef<void(std::string_view)> visit) {
  // Codes are unique across all rows, also those that a forced policy hides from the owner.
  Oid caller = InvalidOid;
  int restrictions = 0;
  GetUserIdAndSecContext(&caller, &restrictions);
  SetUserIdAndSecContext(caller, restrictions | SECURITY_NOFORCE_RLS);

  CodeBuffer buffer;
  stream_query(psprintf("SELECT %s FROM %s", space.table.code.quoted(), space.table.read_name),
               [&](std::optional<std::string_view> stored) {
                 if (const auto code = own_spelling(space, stored.value_or(""), buffer)) {
                   visit(*code);
                 }
               });
  SetUserIdAndSecContext(caller, restrictions);
}

}  // namespace shortcode
