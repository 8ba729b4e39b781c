// Sorting entries inside the server.
#pragma once

#include "codec/key.h"
#include "storage/server.h"

namespace alix {

// Room for entries that sort_entries() can take. It is freed with its context.
Entry* allocate_sortable(MemoryContext context, size_t count);

// The entries start where allocate_sortable() said. Cannot be interrupted.
void sort_entries(std::span<Entry> entries);

}  // namespace alix

// The entry point of the library alix_sort.
extern "C" void alix_vector_sort(alix::Entry* entries, size_t count, bool vector_dispatch);
