// scripts/check-layers must find the marked lines in this tree, and only those.
#include <array>

#include "pg/postgres.h"  // breach
