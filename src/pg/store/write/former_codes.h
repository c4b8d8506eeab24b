// Writing to a space's history, with the rights of its owner. Each key is one of the space's table.
#pragma once

#include "pg/store/table/history.h"

namespace shortcode {

// Stands for the code that a row has moved to, where the row is gone.
constexpr std::string_view kNoSuccessor;

class FormerCodes {
 public:
  FormerCodes(const Table& table, const History& history, QueryCache& queries)
      : table_(table), history_(history), queries_(queries) {}

  void add(const Key& key, std::string_view moved_to);

  // Redirects the former codes that lead to this one.
  void redirect(const Key& key, std::string_view moved_to);

  // Removes the former code, but only if it leads to that one.
  void remove(const Key& key, std::string_view moved_to);

  // Lets one former code lead nowhere, or all of them.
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
