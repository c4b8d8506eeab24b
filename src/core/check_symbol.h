// The check symbol tells a typing error from an unknown code. Printed codes and clients depend on
// this arithmetic, which docs/coupons.md sets out, so it must never change.
#pragma once

#include <string_view>

#include "core/alphabet.h"

namespace shortcode {

// The check symbol catches any single wrong symbol. In an alphabet of more than two symbols, it
// also catches any swap of neighbours. All of `symbols` must be in the alphabet.
char check_symbol(const Alphabet& alphabet, std::string_view symbols);

}  // namespace shortcode
