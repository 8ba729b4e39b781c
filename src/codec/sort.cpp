#include "codec/sort.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

#include <algorithm>

namespace alix {

static_assert(sizeof(Entry) == sizeof(hwy::uint128_t) && alignof(hwy::uint128_t) <= kSortAlignment);

void vector_sort(std::span<Entry> entries, bool vector_dispatch) noexcept {
  static const hwy::Sorter sorter;
  static int64_t disabled = -1;
  static bool has_vectors = false;
  if (const int64_t wanted = vector_dispatch ? 0 : ~HWY_STATIC_TARGET; wanted != disabled) {
    hwy::DisableTargets(disabled = wanted);
    has_vectors = (hwy::SupportedTargets() & ~(HWY_SCALAR | HWY_EMU128)) != 0;
  }
  // Without real vectors, as on x86 before SSSE3, Highway aborts on 128-bit keys.
  if (!has_vectors) return std::sort(entries.begin(), entries.end());
  sorter(reinterpret_cast<hwy::uint128_t*>(entries.data()), entries.size(), hwy::SortAscending());
}

}  // namespace alix
