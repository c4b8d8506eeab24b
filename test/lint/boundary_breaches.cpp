// scripts/tidy must find the marked lines, and only those, or its silence means nothing.
#include <optional>
#include <string>
#include <string_view>

struct Holder {
  std::string text;
};

size_t parameter(std::string text);  // breach

size_t breaches() {
  const Holder holder;                 // breach
  std::optional<std::string> nothing;  // breach
  return std::string("text").size();   // breach
}

size_t harmless(const std::string& reference, std::optional<std::string_view> view) {
  const auto size = [&] { return reference.size() + view.value_or("").size(); };
  return size();
}
