// For a file that we refuse to read: our best guess, which the user can confirm by passing it.
#pragma once

#include "pg/import/mappings.h"
#include "pg/import/sheet.h"

namespace shortcode {

struct Guess {
  Position code{};
  Position url{};
};

// Whether the headers of link exports apply. In a list of coupons, "source" or "link" is no code.
bool is_list_of_links(Cells names, const Table& table);

// Fills in what is not known yet, by what the columns hold.
Guess guess_columns(const Sheet& sheet, const Table& table, Guess known = {});

// Returns the argument `columns` that would confirm the guess, or nullptr if the guess lacks a
// column that the table needs.
const char* write_guess(const Sheet& sheet, const Table& table, const Mappings& given, Guess guess);

// A sentence that says what the guess makes of the first row.
const char* describe_first_link(const Sheet& sheet, Guess guess);

// Raises 22023, with the guess as its hint.
[[noreturn]] void report_unclear_columns(const Sheet& sheet, const Table& table,
                                         const Mappings& given, const char* message,
                                         Guess known = {});

}  // namespace shortcode
