// The names of columns that say whether a row is live. Of several expiries or starts, the first in
// this list wins. starts_at and ends_at are left out: in a table of events they are not about a code.
{"expires_at", expiry}, {"expire_at", expiry}, {"expires_on", expiry}, {"expires", expiry},
{"expiry", expiry}, {"expiry_date", expiry}, {"expiry_time", expiry}, {"expiration", expiry},
{"expiration_date", expiry}, {"date_expires", expiry}, {"expire_in", expiry},
{"valid_until", expiry}, {"valid_to", expiry},
{"valid_from", start}, {"valid_since", start}, {"not_before", start},
{"deleted_at", dead_since}, {"disabled_at", dead_since}, {"banned_at", dead_since},
{"revoked_at", dead_since}, {"invalidated_at", dead_since}, {"discarded_at", dead_since},
{"deleted", dead_if_true}, {"disabled", dead_if_true}, {"banned", dead_if_true},
{"revoked", dead_if_true},
{"active", dead_if_false}, {"enabled", dead_if_false},
