// Whether a browser could reach a host and port, judged by their spelling alone.
#pragma once

#include <optional>
#include <string_view>

#include "core/trim.h"

namespace shortcode {

// One sentence for the user, with no full stop.
using Complaint = std::optional<std::string_view>;

// Follows the host parser of the WHATWG URL Standard, and also refuses what DNS cannot look up.
// Without the tables of IDNA, it refuses only the characters in url_characters.h, and gives the
// others the benefit of the doubt. If one character is at fault, it is put in `culprit`.
Complaint find_host_fault(std::string_view host, Encoding encoding, char32_t& culprit);

Complaint find_port_fault(std::string_view port);

}  // namespace shortcode
