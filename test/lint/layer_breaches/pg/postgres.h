#include "core/first.h"
#include "store/earlier.h"  // breach
