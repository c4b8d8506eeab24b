// Most spaces have the same long word lists, so a connection keeps only one copy of each.
#pragma once

#include "core/words.h"
#include "pg/postgres.h"

namespace shortcode {

struct SharedWords {
  Datum array;  // as it was given
  WordList list;
  MemoryContext context;
  int users;
};

// Refuses a list that makes no sense. The result lasts as long as the current memory context.
const SharedWords& share_words(const char* setting, Datum array);

// The entries of a text array, trimmed and in lower case.
std::span<std::string_view> read_words(const char* setting, Datum array);

}  // namespace shortcode
