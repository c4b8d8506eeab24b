// The birthday problem, for any number of uniform draws from any number of codes.
#pragma once

namespace shortcode::odds {

// Both counts are whole numbers. They are long doubles because 64^255 overflows a double.

// The chance that one more draw hits one of `links` distinct codes.
double next_collision(long double links, long double codes);

// The chance that `links` draws are not all different.
double any_collision(long double links, long double codes);

// How many of `links` draws repeat an earlier one, on average.
double expected_collisions(long double links, long double codes);

}  // namespace shortcode::odds
