#include "pg/settings/word_lists.h"

#include "pg/support/memory.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr size_t kMaxWords = 100'000;

List* lists_in_use = NIL;

// People write routes as "/admin" and schemes as "https://".
std::string_view normalize_word(std::string_view typed) {
  std::string_view word = trim_space(typed, database_encoding());
  while (word.starts_with('/')) word.remove_prefix(1);
  while (word.ends_with('/') || word.ends_with(':')) word.remove_suffix(1);
  return in_lower_case(word);
}

SharedWords& find_or_add(const char* setting, Datum array) {
  for (SharedWords* shared : elements_of<SharedWords>(lists_in_use)) {
    if (datumIsEqual(shared->array, array, false, -1)) return *shared;
  }
  // The context moves under CacheMemoryContext only after the list has passed its checks, so that
  // an error frees it.
  MemoryContext context =
      AllocSetContextCreate(CurrentMemoryContext, "shortcode words", ALLOCSET_SMALL_SIZES);
  SharedWords* added = in_context(context, [&] {
    return &make<SharedWords>(datumCopy(array, false, -1), WordList(read_words(setting, array)),
                              context, 0);
  });
  lists_in_use = in_context(CacheMemoryContext, [&] { return lappend(lists_in_use, added); });
  MemoryContextSetParent(context, CacheMemoryContext);
  return *added;
}

void release(void* words) {
  auto* shared = static_cast<SharedWords*>(words);
  if (--shared->users > 0) return;
  lists_in_use = list_delete_ptr(lists_in_use, shared);
  MemoryContextDelete(shared->context);
}

}  // namespace

const SharedWords& share_words(const char* setting, Datum array) {
  SharedWords& shared = find_or_add(setting, array);
  on_reset_of(CurrentMemoryContext, release, &shared);
  ++shared.users;
  return shared;
}

std::span<std::string_view> read_words(const char* setting, Datum array) {
  ArrayType* entries = DatumGetArrayTypeP(array);
  if (count_elements(entries) > kMaxWords) {
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("%s cannot have more than %zu entries", setting, kMaxWords));
  }
  const auto words = allocate<std::string_view>(count_elements(entries));
  size_t count = 0;
  for_each_text(entries, [&](std::optional<std::string_view> typed) {
    const std::string_view word = normalize_word(typed.value_or(""));
    if (word.empty() || word.size() > kMaxCodeLength) {
      ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
              errmsg("entry %zu of %s is %s", count + 1, setting,
                     word.empty() ? "empty or null" : "longer than any code"));
    }
    words[count++] = word;
  });
  return words;
}

}  // namespace shortcode
