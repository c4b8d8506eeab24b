// Checks on what users type, each with an error that names the cause.
#pragma once

#include "core/format.h"
#include "pg/postgres.h"

namespace shortcode {

// Gives false only where `soft_errors` took the error.
bool check_code(std::string_view text, Node* soft_errors = nullptr);

// The least that a code in a plain column must be: short, with no white space or control character.
void check_slug(std::string_view text);

Alphabet parse_alphabet(std::string_view specification);

// The same, remembered between the calls of one function.
const Alphabet& alphabet_argument(FunctionCallInfo fcinfo, int position);

Format parse_format(std::string_view picture, const Alphabet& alphabet);

void check_length(const char* name, int length);
void check_max_fill(double max_fill);
void check_key(std::string_view key);

// Gives the URL as it is stored. `element` counts from 1, and is 0 outside an array.
std::string_view check_url(std::string_view typed, std::span<const std::string_view> schemes,
                           size_t element = 0);

// A call that holds all its rows in memory takes only so many.
void check_row_count(size_t count);

int count_argument(FunctionCallInfo fcinfo, int position);

// The argument, which must not be NULL.
Datum required_argument(FunctionCallInfo fcinfo, int position, const char* name);

}  // namespace shortcode
