// Nodes in the server's buffers: reading, locking, allocating, and reporting damage.
#pragma once

#include "node/inner.h"
#include "node/leaf.h"
#include "storage/server.h"

namespace alix {

static_assert(BLCKSZ == kPageBytes, "alix needs a server with 8 kB pages");
static_assert(sizeof(PageFrame) == SizeOfPageHeaderData &&
              offsetof(PageFrame, lower) == offsetof(PageHeaderData, pd_lower));
static_assert(MaxOffsetNumber == kOffsetMask + 1);

// A cleanup lock is an exclusive one that also waits until nobody else holds a pin.
enum class Lock : uint8_t { kShare, kExclusive, kCleanup };

// A pinned page. The server drops pins and locks on an error, so this has no destructor.
struct Node {
  Buffer buffer = InvalidBuffer;
  Block block = InvalidBlockNumber;
  Page* page = nullptr;

  explicit operator bool() const { return buffer != InvalidBuffer; }
  const NodeHeader& header() const { return page->header; }

  void lock(Lock mode) const {
    if (mode == Lock::kCleanup) {
      LockBufferForCleanup(buffer);
    } else {
      LockBuffer(buffer, mode == Lock::kShare ? BUFFER_LOCK_SHARE : BUFFER_LOCK_EXCLUSIVE);
    }
  }
  void unlock() const { LockBuffer(buffer, BUFFER_LOCK_UNLOCK); }
  void unpin() {
    if (buffer != InvalidBuffer) ReleaseBuffer(buffer);
    *this = {};
  }
  void release() {
    unlock();
    unpin();
  }
};

inline Page* page_in(Buffer buffer) { return reinterpret_cast<Page*>(buffer_bytes(buffer)); }

// Raises index_corrupted. The detail is a whole sentence.
[[noreturn]] void report_damage(Relation index, Block block, const char* detail);

[[noreturn]] inline void report_bad_segment(Relation index, Block leaf) {
  report_damage(index, leaf, "A segment is malformed.");
}

// The value of a read that reports damage by being empty.
template <typename T>
T require_sound(const std::optional<T>& result, Relation index, Block block) {
  if (!result) report_bad_segment(index, block);
  return *result;
}

// Pins a block. Returns no node if the block is past the end of the file.
Node pin_node(Relation index, Block block, BufferAccessStrategy strategy = nullptr);

// Forgets how long the file is, as a rebuild in place requires.
void forget_file_length(Relation index);

[[noreturn]] void report_unreadable(Relation index, const Node& node);

// Raises an error unless this locked page is free, or a node that is safe to read.
inline void require_readable(Relation index, const Node& node) {
  const Page& page = *node.page;
  if (page.header.magic != kMagic || page.header.format_version != kFormatVersion) [[unlikely]] {
    if (page.is_new()) return;
    report_unreadable(index, node);
  }
  if (!(page.header.level == 0 ? Leaf(page).is_readable()
                               : page.is_free() || Inner(page).is_readable())) [[unlikely]] {
    report_unreadable(index, node);
  }
}

// Pins and locks a block that must exist, and checks it with require_readable().
Node read_node(Relation index, Block block, Lock lock, BufferAccessStrategy strategy = nullptr);

[[noreturn]] void report_wrong_child(Relation index, Block parent, Block child);

// Raises an error unless this locked child is what its locked parent's slot says.
void require_child(Relation index, const Node& parent, uint32_t slot, const Node& child);

// Locks a child exclusively. The parent is locked, and stays so.
Node lock_child(Relation index, const Node& parent, uint32_t slot);

// Returns a free page, locked exclusively. Waits for no page lock, so the caller may hold some.
Node allocate_node(Relation index);

// Adds a page to the file and returns it locked exclusively.
Node append_node(Relation index, ForkNumber fork, BufferAccessStrategy strategy);

// Room for all of a leaf's entries. Its contents last until the next call that splits or prunes.
Leaf::AllEntries& leaf_scratch();

}  // namespace alix
