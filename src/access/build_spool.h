// Collects one process's entries and sorts them within a memory budget, spilling to a temporary
// file beyond it.
#pragma once

#include "access/build_merge.h"

extern "C" {
#include "storage/buffile.h"
}

namespace alix {

class Spool {
 public:
  // Allocates from the current memory context, no more than the budget and 16 MB for merging.
  Spool(size_t budget_bytes, size_t expected_entries);

  void add(Entry entry) {
    if (next_ == chunk_end_) [[unlikely]]
      start_chunk();
    *next_++ = entry;
    ++size_;
  }

  uint64_t size() const { return size_; }

  // All entries, as a List of sorted Streams: at most kMaxMergedStreams of them.
  List* finish();

  // Deletes the temporary file, once the streams have been read.
  void close();

 private:
  void start_chunk();
  void end_chunk();
  void spill(Stream& stream);

  MemoryContext context_;
  size_t chunk_entries_;
  int max_chunks_;
  List* chunks_ = NIL;  // Of all the memory that has been allocated.
  Entry* chunk_ = nullptr;
  Entry* next_ = nullptr;
  Entry* chunk_end_ = nullptr;
  uint64_t size_ = 0;
  List* in_memory_ = NIL;  // Streams: one for each chunk that is full and sorted.
  List* on_disk_ = NIL;
  BufFile* file_ = nullptr;
  int64 file_blocks_ = 0;
};

}  // namespace alix
