#include <pg/space/later.h>  // breach

#include "../space/later.h"  // breach
#include "core/first.h"
#include "pg/postgres.h"
#include "pg/space/later.h"     // breach
#include "pg/unlisted/stray.h"  // breach
