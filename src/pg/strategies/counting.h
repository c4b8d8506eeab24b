// Shared by the strategies that turn each ticket into a code of its own.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode::counting {

// The first ticket from this one whose code holds no blocked fragment, if one is in reach.
std::optional<int64_t> first_unblocked(const Config& config, const Numbering& numbering,
                                       int64_t ticket);

// The ticket that the last of the items would get now.
int64_t last_ticket_for(const Config& config, Items items);

// A leased code is never issued, because its ticket is never handed out again.
void lease(Generator& generator, int count, CodeVisitor visit);

// Gives each item the next code of the numbering, from ticket `floor` on. Returns false if the
// codes ran out.
[[nodiscard]] bool propose(const Config& config, Items items, const Numbering& numbering,
                           int64_t floor);

// The ticket that yields this code, if any does.
using TicketOf = FunctionRef<std::optional<int64_t>(std::string_view)>;

// The first ticket from this one that the space would not jump over.
using NextUsable = FunctionRef<int64_t(int64_t)>;

// Moves the counter past the given codes that lie close ahead of it. An alias can read as a number
// too, so a code far beyond the others does not move the counter. It is skipped as a clash when its
// turn comes.
void recount(const Config& config, CodeSource codes, TicketOf ticket_of, NextUsable next_usable);

// Reports on the length whose numbers run from `first` up to `end`. There is no `end` if the
// numbers run out before the length does.
Progress progress(const Config& config, int length, bool is_last, Uint128 first,
                  std::optional<Uint128> end);

[[noreturn]] void report_exhausted(const Config& config);

}  // namespace shortcode::counting
