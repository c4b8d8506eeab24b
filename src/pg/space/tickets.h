// A space's counter. It hands out tickets from 0, once each, and a rollback gives none back.
#pragma once

#include "pg/space/space.h"

namespace shortcode {

// The first of `count` tickets in a row, none of them below `floor`.
int64_t take_tickets(const Space& space, int64_t count, int64_t floor = 0);

// The ticket that would come next.
int64_t peek_ticket(const Space& space);

// Whether another open transaction has used the counter, and so may have rows still to come.
bool others_hold_tickets(const Space& space);

void skip_tickets_below(const Space& space, int64_t floor);

// Once this transaction commits, no crash brings back a ticket taken so far.
void make_tickets_durable(const Space& space);

}  // namespace shortcode
