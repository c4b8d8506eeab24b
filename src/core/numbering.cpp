#include "core/numbering.h"

#include <algorithm>

namespace shortcode {
namespace {

constexpr int kMaxJumps = 10'000;

}  // namespace

std::optional<uint64_t> Blocks::number_at(int64_t position) const {
  const Uint128 block = Uint128(position / block_size) * nodes + node;
  const Uint128 number = block * block_size + position % block_size;
  if (number > UINT64_MAX) return std::nullopt;
  return static_cast<uint64_t>(number);
}

int64_t Blocks::position_from(Uint128 number) const {
  const Uint128 block = number / block_size;
  const auto owner = static_cast<int32_t>(block % nodes);
  Uint128 position = block / nodes * block_size;
  if (owner == node) position += number % block_size;
  if (owner > node) position += block_size;
  return static_cast<int64_t>(std::min<Uint128>(position, INT64_MAX));
}

std::optional<int64_t> Blocks::position_of(uint64_t number) const {
  const int64_t position = position_from(number);
  if (number_at(position) != number) return std::nullopt;
  return position;
}

std::optional<std::string_view> Numbering::spell(int64_t position, CodeBuffer& buffer) const {
  const auto number = blocks.number_at(position);
  if (!number || *number > last_number || position == INT64_MAX) return std::nullopt;
  const int length = std::max(min_length, alphabet.width_of(*number));
  if (length > max_length) return std::nullopt;
  alphabet.encode(*number, std::span(buffer).first(length));
  return std::string_view(buffer.data(), length);
}

std::optional<int64_t> Numbering::position_of(std::string_view code) const {
  const auto number = alphabet.decode(code);
  const auto position = number ? blocks.position_of(*number) : std::nullopt;
  CodeBuffer buffer;
  const auto spelled = position ? spell(*position, buffer) : std::nullopt;
  if (!spelled || spelled->size() != code.size()) return std::nullopt;
  return position;
}

std::optional<int64_t> Numbering::first_unblocked(int64_t position, const WordList& blocked) const {
  CodeBuffer buffer;
  for (int jump = 0; jump < kMaxJumps; ++jump) {
    const auto code = spell(position, buffer);
    if (!code) break;
    const auto fragment_end = blocked.find_fragment_end(*code);
    if (!fragment_end) return position;
    const auto run = alphabet.count_codes(static_cast<int>(code->size() - *fragment_end));
    if (!run) break;
    position = blocks.position_from((Uint128{*blocks.number_at(position) / *run} + 1) * *run);
  }
  return std::nullopt;
}

}  // namespace shortcode
