// The library alix_sort, which access/sorting.cpp loads on demand.
#include "access/sorting.h"
#include "codec/sort.h"

extern "C" {
PG_MODULE_MAGIC;

void alix_vector_sort(alix::Entry* entries, size_t count, bool vector_dispatch) {
  alix::vector_sort({entries, count}, vector_dispatch);
}
}
