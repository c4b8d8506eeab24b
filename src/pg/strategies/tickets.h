// A space's counter. It hands out each ticket once, starting from 0, and a rollback returns none.
#pragma once

#include "pg/settings/config.h"
#include "pg/store/rows/item.h"

namespace shortcode {

// Takes one ticket for each item, all in a row and none below `floor`, and returns the first.
int64_t take_tickets(const Config& config, Items items, int64_t floor = 0);

// Like take_tickets, but it leaves lastval() alone. A count of 0 only moves the counter up to the
// floor.
int64_t take_by_setval(const Config& config, int64_t count, int64_t floor);

// The ticket that would come next.
int64_t peek_ticket(const Config& config);

// A standby cannot read an unlogged sequence.
bool can_peek_ticket(const Config& config);

// Whether another open transaction has used the counter, and so may have rows still to come.
bool others_hold_tickets(const Config& config);

// Refuses a relation that a crash would empty, and so make the space forget its leases.
void require_logged(const Config& config, Oid relation);

// While `work` runs, tickets come from temporary copies of the counters, and the real ones do not
// move. The caller must undo all that was done with those tickets.
void with_copies_of_counters(FunctionRef<void()> work);

// Once this transaction commits, no crash brings back a ticket taken so far.
void make_tickets_durable(const Config& config);

}  // namespace shortcode
