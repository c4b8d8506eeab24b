// The symbol that lets a typing error be told from an unknown code. Printed codes and clients
// depend on this arithmetic, which docs/coupons.md sets out, so it never changes.
#pragma once

#include <string_view>

#include "core/alphabet.h"

namespace shortcode {

// It catches any one wrong symbol and, if the alphabet has more than two, any swap of neighbours.
// `symbols` are all in the alphabet.
char check_symbol(const Alphabet& alphabet, std::string_view symbols);

}  // namespace shortcode
