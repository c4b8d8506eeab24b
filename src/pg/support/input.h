// Checks on what users type, each with an error that names the cause.
#pragma once

#include "core/format.h"
#include "pg/postgres.h"

namespace shortcode {

// Raises an error for an invalid code. If `soft_errors` records the error instead, it returns
// false.
bool check_code(std::string_view text, Node* soft_errors = nullptr);

// The loosest check, for codes in a text column: 1 to 255 bytes, with no white space or control
// character.
void check_slug(std::string_view text);

Alphabet parse_alphabet(std::string_view specification);
Format parse_format(std::string_view picture, const Alphabet& alphabet);

void check_length(const char* name, int length);
void check_max_fill(double max_fill);
void check_key(std::string_view key);

// Returns the trimmed URL, as it is stored. `element` is its place in an array, from 1, or else 0.
std::string_view check_url(std::string_view typed, std::span<const std::string_view> schemes,
                           size_t element = 0);

// Limits the rows of a call that holds them all in memory.
void check_row_count(size_t count);

}  // namespace shortcode
