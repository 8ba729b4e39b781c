#include "access/sorting.h"

#include "codec/dispatch.h"
#include "codec/sort.h"

namespace alix {

// Fewer entries than this do not make up for loading the library.
constexpr size_t kWorthLoading = 8192;

Entry* allocate_sortable(MemoryContext context, size_t count) {
  char* memory =
      static_cast<char*>(MemoryContextAllocHuge(context, count * sizeof(Entry) + kSortAlignment));
  return reinterpret_cast<Entry*>(memory +
                                  (0 - reinterpret_cast<uintptr_t>(memory)) % kSortAlignment);
}

void sort_entries(std::span<Entry> entries) {
  static decltype(&alix_vector_sort) loaded = nullptr;
  if (std::is_sorted(entries.begin(), entries.end())) return;
  if (loaded == nullptr && entries.size() < kWorthLoading) {
    std::sort(entries.begin(), entries.end());
    return;
  }
  if (loaded == nullptr) {
    loaded = reinterpret_cast<decltype(loaded)>(
        load_external_function("$libdir/alix_sort", "alix_vector_sort", true, nullptr));
  }
  loaded(entries.data(), entries.size(), vector_dispatch);
}

}  // namespace alix
