// Shared by the strategies that turn each ticket into a code of its own.
#pragma once

#include "pg/strategies/strategy.h"

namespace shortcode::counting {

// Gives each request the next code of the numbering, from `floor` on. False if they ran out.
[[nodiscard]] bool propose(const Space& space, Requests requests, const Numbering& numbering,
                           int64_t floor);

// The ticket that yields this code, if any does.
using TicketOf = FunctionRef<std::optional<int64_t>(std::string_view)>;

// The first ticket from this one that the space would not jump over.
using NextUsable = FunctionRef<int64_t(int64_t)>;

// Moves the counter past the codes in the table that follow on from it. An alias reads as a number
// too, so a code that lies far beyond the others is left to be stepped over when its turn comes.
void catch_up(const Space& space, TicketOf ticket_of, NextUsable next_usable);

// For the length that numbers from `first` up to `end` have. No `end` if it is the last length.
Progress progress(const Space& space, int length, Uint128 first, std::optional<Uint128> end);

[[noreturn]] void report_exhausted(const Space& space);

}  // namespace shortcode::counting
