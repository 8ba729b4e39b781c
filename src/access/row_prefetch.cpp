#include "access/row_prefetch.h"

namespace alix {
namespace {

constexpr int32 kCachedPages = 512;

// Exact where the rows have one width and the statistics are current.
uint32_t usual_row_bytes(Relation table) {
  const float rows = std::max(table->rd_rel->reltuples, 1.0F);
  const float share = static_cast<float>(table->rd_rel->relpages) / rows;
  const float bytes = std::min(share, 1.0F) * (BLCKSZ - SizeOfPageHeaderData);
  return MAXALIGN_DOWN(std::max(static_cast<int>(bytes) + 1 - int{sizeof(ItemIdData)}, 0));
}

}  // namespace

bool RowPrefetcher::helps(const IndexScanDescData& scan) {
  return !scan.xs_want_itup && scan.heapRelation != nullptr &&
         scan.heapRelation->rd_rel->relpages > kCachedPages &&
         !RelationUsesLocalBuffers(scan.heapRelation);
}

RowPrefetcher::RowPrefetcher(Relation table) : table_(table), row_bytes_(usual_row_bytes(table)) {}

void RowPrefetcher::prefetch_rows(std::span<const Entry> entries) {
  for (const Entry& entry : entries) {
    if (heap_block(entry) == last_block_) continue;
    last_block_ = heap_block(entry);
    const Buffer buffer = find_shared_buffer(table_, last_block_);
    if (buffer == InvalidBuffer) continue;
    // Line pointers go up from the header, and rows down from the end.
    const char* page = buffer_bytes(buffer);
    const auto row = static_cast<ptrdiff_t>(entry.tid & kOffsetMask);
    const ptrdiff_t start = std::max<ptrdiff_t>(BLCKSZ - (row + 1) * row_bytes_, 0);
    prefetch(page);
    prefetch(page, start);
    prefetch(GetBufferDescriptor(buffer - 1));
    prefetch(page, ptrdiff_t{SizeOfPageHeaderData} + row * ptrdiff_t{sizeof(ItemIdData)});
    prefetch(page, start + std::min(row_bytes_, 64U) - 1);
  }
}

}  // namespace alix
