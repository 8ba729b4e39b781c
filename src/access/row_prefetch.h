// Starts loading the table rows that a scan is about to return into the processor's cache.
//
// Fetching a row misses the cache on the buffer's descriptor, the page's header and the row, one
// after another. Loading them together, and for several rows at once, overlaps those waits. Nothing
// is pinned or read, so a guess that is wrong or out of date is harmless.
#pragma once

#include "access/types.h"

namespace alix {

class RowPrefetcher {
 public:
  // Whether a scan fetches rows from a table that is too large to stay in the processor's cache.
  static bool helps(const IndexScanDescData& scan);

  explicit RowPrefetcher(Relation table);

  // Pages that are not in shared buffers are left alone.
  void prefetch_rows(std::span<const Entry> entries);

 private:
  Relation table_;
  uint32_t row_bytes_;
  BlockNumber last_block_ = InvalidBlockNumber;
};

}  // namespace alix
