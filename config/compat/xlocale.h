// conda-forge's PostgreSQL headers include this file, which glibc dropped in 2.26.
#pragma once

#include <locale.h>
