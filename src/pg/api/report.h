// The columns in which a call says what became of a row.
#pragma once

#include "pg/store/rows/item.h"
#include "pg/support/text.h"

namespace shortcode {

struct Report {
  // `remark` is the message of a row that was not refused.
  explicit Report(const Item& item, const char* remark = nullptr) {
    using State = Item::State;
    const bool is_refused = item.state == State::refused;
    if (!is_refused || item.origin == Item::Origin::alias)
      code = present(text_of(item.result().code));
    status = present(text_of(is_refused                    ? "refused"
                             : item.state == State::exists ? "exists"
                             : item.state == State::reused ? "reused"
                                                           : "inserted"));
    if (is_refused) error_code = present(text_of(unpack_sql_state(item.refusal->sqlstate)));
    if (is_refused || remark != nullptr)
      message = present(text_of(is_refused ? item.refusal->message : remark));
  }

  NullableDatum code = kNull;
  NullableDatum status = kNull;
  NullableDatum error_code = kNull;
  NullableDatum message = kNull;
};

}  // namespace shortcode
