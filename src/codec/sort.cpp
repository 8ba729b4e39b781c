#include "codec/sort.h"

#include <hwy/contrib/sort/vqsort.h>
#include <hwy/targets.h>

namespace alix {

static_assert(sizeof(Entry) == sizeof(hwy::uint128_t) && alignof(hwy::uint128_t) <= kSortAlignment);

void vector_sort(std::span<Entry> entries, bool vector_dispatch) noexcept {
  static const hwy::Sorter sorter;
  static bool dispatching = true;
  if (dispatching != vector_dispatch) {
    hwy::DisableTargets(vector_dispatch ? 0 : ~HWY_STATIC_TARGET);
    dispatching = vector_dispatch;
  }
  sorter(reinterpret_cast<hwy::uint128_t*>(entries.data()), entries.size(), hwy::SortAscending());
}

}  // namespace alix
