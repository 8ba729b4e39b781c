// GenericXLogStart() copies and compares whole pages, which would double the cost of an insert, so
// this file writes the generic resource manager's records itself. A block's data is a series of
// fragments: uint16 offset, uint16 length, bytes. Redo applies them and zeroes the free space.
#include "storage/wal.h"

#include "node/leaf_marks.h"

extern "C" {
#include "access/xlog.h"
#include "access/xloginsert.h"
}

namespace alix {
namespace {

constexpr uint32_t kMaxReplacements = 3;
constexpr uint32_t kOwnBytes = offsetof(PageFrame, lower);  // Where the server's bytes end.

template <size_t kCapacity>
class Fragments {
 public:
  void add(const Page& page, Extent extent) {
    static_assert(sizeof extent == 2 * sizeof(uint16_t));
    store(bytes_.data() + size_, extent);
    std::memcpy(bytes_.data() + size_ + sizeof extent, page.bytes() + extent.offset, extent.length);
    size_ += sizeof extent + extent.length;
  }

  uint32_t size() const { return size_; }
  void attach_to(uint8_t block_id) {
    XLogRegisterBufData(block_id, reinterpret_cast<char*>(bytes_.data()), size_);
  }

 private:
  std::array<std::byte, kCapacity> bytes_;
  uint32_t size_ = 0;
};

// Fragments are whole words with a word between them, which outweighs the next one's header.
using Delta = Fragments<kPageBytes + 32>;

void add_differences(const Page& before, const Page& after, uint32_t from, uint32_t to,
                     Delta& delta) {
  const auto differs = [&](uint32_t at) {
    return load<uint64_t>(before.bytes() + at) != load<uint64_t>(after.bytes() + at);
  };
  for (uint32_t at = from; at < to; at += 8) {
    if (!differs(at)) continue;
    const uint32_t first = at;
    while (at < to && differs(at)) at += 8;
    delta.add(after, {static_cast<uint16_t>(first), static_cast<uint16_t>(at - first)});
  }
}

// Fills delta, and returns whether it is clearly smaller than an image of the page.
bool find_delta(const Page& before, const Page& after, Delta& delta) {
  if (before.is_free()) return false;
  const PageFrame& frame = after.header.frame;
  constexpr uint32_t kFirstWord = offsetof(PageFrame, special);
  delta.add(after, {kOwnBytes, kFirstWord - kOwnBytes});
  const uint32_t lower = TYPEALIGN(8, frame.lower);
  add_differences(before, after, kFirstWord, lower, delta);
  add_differences(before, after, std::max<uint32_t>(lower, TYPEALIGN_DOWN(8, frame.upper)),
                  kPageBytes, delta);
  return delta.size() < (frame.lower + kPageBytes - frame.upper) * 7 / 8;
}

void set_lsn(const Node& node, XLogRecPtr lsn) { PageSetLSN(buffer_bytes(node.buffer), lsn); }

void replace(std::span<const Replacement> replacements, bool is_logged) {
  Assert(replacements.size() <= kMaxReplacements);
  std::array<Delta, kMaxReplacements> deltas;
  std::array<bool, kMaxReplacements> has_delta{};
  for (size_t i = 0; i < replacements.size(); ++i) {
    const auto& [node, contents] = replacements[i];
    contents.header.revision = node.header().revision + 1;
    has_delta[i] = is_logged && find_delta(*node.page, contents, deltas[i]);
  }

  START_CRIT_SECTION();
  for (const auto& [node, contents] : replacements) {
    std::memcpy(node.page->bytes() + kOwnBytes, contents.bytes() + kOwnBytes,
                kPageBytes - kOwnBytes);
    MarkBufferDirty(node.buffer);
  }
  if (is_logged) {
    XLogBeginInsert();
    for (size_t i = 0; i < replacements.size(); ++i) {
      const auto id = static_cast<uint8_t>(i);
      XLogRegisterBuffer(id, replacements[i].node.buffer,
                         REGBUF_STANDARD | (has_delta[i] ? 0 : REGBUF_FORCE_IMAGE));
      if (has_delta[i]) deltas[i].attach_to(id);
    }
    const XLogRecPtr lsn = XLogInsert(RM_GENERIC_ID, 0);
    for (const Replacement& replacement : replacements) set_lsn(replacement.node, lsn);
  }
  END_CRIT_SECTION();
}

}  // namespace

void replace_pages(Relation index, std::initializer_list<Replacement> replacements) {
  replace(replacements, RelationNeedsWAL(index));
}

void replace_init_page(const Replacement& replacement) { replace({&replacement, 1}, true); }

void append_entry(Relation index, const Node& leaf, Entry entry) {
  START_CRIT_SECTION();
  const std::array<Extent, 3> changes = append_to_tail(*leaf.page, entry);
  MarkBufferDirty(leaf.buffer);
  if (RelationNeedsWAL(index)) {
    Fragments<48> fragments;
    for (const Extent& change : changes) fragments.add(*leaf.page, change);
    XLogBeginInsert();
    XLogRegisterBuffer(0, leaf.buffer, REGBUF_STANDARD);
    fragments.attach_to(0);
    set_lsn(leaf, XLogInsert(RM_GENERIC_ID, 0));
  }
  END_CRIT_SECTION();
}

void mark_leaf(Relation index, const Node& leaf, std::span<const Entry> entries, Marks mark) {
  if (entries.empty()) return;
  Page marked = *leaf.page;
  if (!mark_entries(marked, entries, mark)) report_bad_segment(index, leaf.block);
  if (std::memcmp(&marked, leaf.page, sizeof marked) != 0) replace_pages(index, {{leaf, marked}});
}

// Generic records cannot carry a horizon. This record of btree's does nothing else.
void log_conflict_horizon(Relation index, Relation heap, TransactionId horizon) {
  if (!TransactionIdIsNormal(horizon) || !RelationNeedsWAL(index) || !XLogStandbyInfoActive())
    return;
  const FullTransactionId next = ReadNextFullTransactionId();
  const uint32_t age = XidFromFullTransactionId(next) - horizon;
  xl_btree_reuse_page record =
      conflict_record(index, heap, FullTransactionIdFromU64(U64FromFullTransactionId(next) - age));
  XLogBeginInsert();
  XLogRegisterData(reinterpret_cast<char*>(&record), SizeOfBtreeReusePage);
  XLogInsert(RM_BTREE_ID, XLOG_BTREE_REUSE_PAGE);
}

}  // namespace alix
