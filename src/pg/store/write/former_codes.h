// Writing to a space's history, with the rights of its owner. Every Key here is a key of the
// space's table, and not of the history.
#pragma once

#include "pg/store/table/history.h"

namespace shortcode {

// The value of `moved_to` for a code whose row is gone. It is stored as NULL.
constexpr std::string_view kNoSuccessor;

class FormerCodes {
 public:
  FormerCodes(const Table& table, const History& history, QueryCache& queries)
      : table_(table), history_(history), queries_(queries) {}

  void add(const Key& key, std::string_view moved_to);

  // Makes the former codes that lead to `key` lead to `moved_to` instead.
  void redirect(const Key& key, std::string_view moved_to);

  // Removes the former code, but only if it leads to `moved_to`.
  void remove(const Key& key, std::string_view moved_to);

  // These make one former code, or all of them, lead nowhere.
  void forget_successor(const Key& key);
  void forget_successors();

 private:
  [[nodiscard]] Parameter parameter_for(std::string_view code) const;
  void run(const char* sql, std::span<const Parameter> parameters);

  const Table& table_;
  const History& history_;
  QueryCache& queries_;
};

}  // namespace shortcode
