#include "pg/store/table/fast_path.h"

extern "C" {
#ifdef PG_MODULE_MAGIC_EXT
PG_MODULE_MAGIC_EXT(.name = "shortcode", .version = SHORTCODE_VERSION);
#else
PG_MODULE_MAGIC;
#endif

PGDLLEXPORT void _PG_init();  // NOLINT(bugprone-reserved-identifier): PostgreSQL chose the name
void _PG_init() {             // NOLINT(bugprone-reserved-identifier)
  shortcode::define_fast_path_parameter();
}
}
