#include "core/numbering.h"

namespace shortcode {

std::optional<uint64_t> Blocks::number_at(int64_t ticket) const {
  const Uint128 block = Uint128(ticket / block_size) * nodes + node;
  const Uint128 number = block * block_size + ticket % block_size;
  if (number > UINT64_MAX) return std::nullopt;
  return static_cast<uint64_t>(number);
}

int64_t Blocks::ticket_from(Uint128 number) const {
  const Uint128 block = number / block_size;
  const auto owner = static_cast<int32_t>(block % nodes);
  Uint128 ticket = block / nodes * block_size;
  if (owner == node) ticket += number % block_size;
  if (owner > node) ticket += block_size;
  return static_cast<int64_t>(std::min<Uint128>(ticket, INT64_MAX));
}

std::optional<int64_t> Blocks::ticket_of(uint64_t number) const {
  const int64_t ticket = ticket_from(number);
  if (number_at(ticket) != number) return std::nullopt;
  return ticket;
}

std::optional<std::string_view> Numbering::spell(int64_t ticket, CodeBuffer& buffer) const {
  const auto number = blocks.number_at(ticket);
  if (!number || *number > last_number || ticket == INT64_MAX) return std::nullopt;
  const int length = std::max(min_length, alphabet.width_of(*number));
  if (length > max_length) return std::nullopt;
  alphabet.encode(*number, std::span(buffer).first(length));
  return std::string_view(buffer.data(), length);
}

std::optional<int64_t> Numbering::ticket_of(std::string_view code) const {
  const auto number = alphabet.decode(code);
  const auto ticket = number ? blocks.ticket_of(*number) : std::nullopt;
  CodeBuffer buffer;
  const auto spelled = ticket ? spell(*ticket, buffer) : std::nullopt;
  if (!spelled || spelled->size() != code.size()) return std::nullopt;
  return ticket;
}

std::optional<int64_t> Numbering::first_unblocked(int64_t ticket, const WordList& blocked,
                                                  void (*on_jump)()) const {
  // Enough to pass the longest word list, one word at a time.
  constexpr int kMaxJumps = 300'000;
  CodeBuffer buffer;
  for (int jump = 0; jump < kMaxJumps; ++jump) {
    on_jump();
    const auto code = spell(ticket, buffer);
    if (!code) break;
    const auto fragment_end = blocked.find_fragment_end(*code);
    if (!fragment_end) return ticket;
    const auto run = alphabet.count_codes(static_cast<int>(code->size() - *fragment_end));
    if (!run) break;
    ticket = blocks.ticket_from((Uint128{*blocks.number_at(ticket) / *run} + 1) * *run);
  }
  return std::nullopt;
}

}  // namespace shortcode
