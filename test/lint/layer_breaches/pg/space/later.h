#include "pg/space/later.h"

#include "pg/store/earlier.h"
