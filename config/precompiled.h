// What most of src/pg includes. The builds parse it once, and put it in front of each file there.
#include <bitset>
#include <memory>

#include "pg/postgres.h"
