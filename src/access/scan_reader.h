// Copies a scan's entries out of the leaves, a batch at a time, in either direction.
#pragma once

#include "access/scan_ranges.h"
#include "storage/buffers.h"

extern "C" {
#include "storage/spin.h"
}

namespace alix {

// Where a scan goes on. It is a value, not a place on a page, so no change to the tree outdates it.
struct Cursor {
  int64_t range;
  Range rest;  // What is left of that range.
};

// The cursor that the processes of a parallel scan share.
struct SharedCursor {
  slock_t mutex;
  uint64_t batches;  // While this is 0, nobody has moved the cursor.
  Cursor cursor;
};

// Entries from one leaf, in the order of travel.
struct Batch {
  static constexpr uint32_t kEnough = kMaxReadLimit;
  static constexpr uint32_t kCapacity = kEnough + kMaxReadEntries;

  uint32_t size = 0;
  Block block = InvalidBlockNumber;
  uint32_t revision = 0;
  // On a standby, the entries that an index-only scan may return only if the heap confirms them.
  std::bitset<kCapacity> is_doubtful;
  std::array<Entry, kCapacity> entries;
};

class ScanReader {
 public:
  explicit ScanReader(IndexScanDesc scan) : scan_(scan), ranges_(scan->indexRelation) {}

  ScanRanges& ranges() { return ranges_; }
  const Batch& batch() const { return batch_; }
  bool is_backward() const { return backward_; }

  // Whether batches come with is_doubtful set.
  bool has_doubts() const { return has_doubts_; }

  // These empty the batch, and say where the next one starts: at an end, or just past an entry.
  void start(bool backward);
  void start_past(Entry entry, bool backward);

  // For a caller that wants all entries, and not just the first few.
  void expect_many() { limit_ = kMaxReadLimit; }

  // Reads the next batch, which is not empty, or returns false. No lock is held afterwards, and the
  // batch's leaf stays pinned only where VACUUM has to wait for the scan.
  bool next_batch();

  // Tells later scans that the rows of these sorted entries of the batch are dead.
  void hint_dead(std::span<const Entry> entries);

  // Drops all pins.
  void rest();

 private:
  bool has_more();
  Entry start_of(const Range& range) const { return backward_ ? range.high.previous() : range.low; }
  Entry target() const { return start_of(cursor_.rest); }
  void read_leaf();
  void look_ahead(const Leaf& leaf) const;
  void note_doubts();
  bool claim_shared_batch();

  IndexScanDesc scan_;
  ScanRanges ranges_;
  bool backward_ = false;
  bool keeps_pin_ = false;
  bool has_doubts_ = false;
  uint32_t limit_ = 0;
  Cursor cursor_{};
  Node leaf_;
  std::array<Buffer, 8> visibility_map_{};  // Several pages, since TIDs jump between them.
  Batch batch_;
};

}  // namespace alix
