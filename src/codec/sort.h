// Vectorised sorting. It lives in a library of its own, because loading Highway takes milliseconds
// that a connection which never sorts should not pay.
#pragma once

#include <span>

#include "codec/key.h"

namespace alix {

inline constexpr size_t kSortAlignment = 16;

// Sorts entries that start at a multiple of kSortAlignment, with the processor's best instructions
// or only with its family's baseline.
void vector_sort(std::span<Entry> entries, bool vector_dispatch) noexcept;

}  // namespace alix
