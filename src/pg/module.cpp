#include "pg/store/table/table.h"

extern "C" {
PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init();  // NOLINT(bugprone-reserved-identifier): PostgreSQL chose the name
void _PG_init() {             // NOLINT(bugprone-reserved-identifier)
  shortcode::define_fast_path_parameter();
}
}
