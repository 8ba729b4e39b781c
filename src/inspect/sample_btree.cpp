// A btree's leaves are windows already. Each sampled leaf stands for its part of the file, and
// starts a window that goes on through its right siblings.
#include "inspect/sampling.h"

extern "C" {
#include "access/nbtree.h"
}

namespace alix {
namespace {

class Window {
 public:
  explicit Window(Relation btree) : btree_(btree), type_(type_of(btree)) {}

  // Returns how many entries the first block has: none, unless it is a live leaf.
  size_t fill_from(BlockNumber block) {
    // Bounds the work where leaves are nearly empty.
    constexpr int kMostLeaves = 64;
    size_ = 0;
    block = add_leaf(block);
    const size_t in_first = size_;
    if (in_first == 0) return 0;
    for (int read = 1; read < kMostLeaves && block != P_NONE && size_ < kWindowLength; ++read) {
      block = add_leaf(block);
    }
    return in_first;
  }

  std::span<Entry> entries() { return {entries_.data(), size_}; }

 private:
  // Returns the right sibling.
  BlockNumber add_leaf(BlockNumber block) {
    const Buffer buffer = ReadBuffer(btree_, block);
    LockBuffer(buffer, BUFFER_LOCK_SHARE);
    char* page = buffer_bytes(buffer);
    BlockNumber next = P_NONE;
    if (!PageIsNew(page)) {
      _bt_checkpage(btree_, buffer);
      const BTPageOpaqueData* links = BTPageGetOpaque(page);
      if (P_ISLEAF(links) && !P_IGNORE(links)) {
        add_items(page, P_FIRSTDATAKEY(links));
        next = links->btpo_next;
      }
    }
    UnlockReleaseBuffer(buffer);
    return next;
  }

  void add_items(char* page, OffsetNumber first) {
    const OffsetNumber last = PageGetMaxOffsetNumber(page);
    for (OffsetNumber offset = first; offset <= last; ++offset) {
      ItemId item = PageGetItemId(page, offset);
      if (ItemIdIsDead(item)) continue;
      auto* tuple = reinterpret_cast<IndexTuple>(PageGetItem(page, item));
      bool is_null = false;
      const Datum value = index_getattr(tuple, 1, RelationGetDescr(btree_), &is_null);
      const std::span rows(BTreeTupleGetHeapTID(tuple),
                           BTreeTupleIsPosting(tuple) ? BTreeTupleGetNPosting(tuple) : 1);
      for (const ItemPointerData& row :
           rows.first(std::min(rows.size(), entries_.size() - size_))) {
        entries_[size_++] = make_entry(type_, value, is_null, row);
      }
    }
  }

  Relation btree_;
  Type type_;
  size_t size_ = 0;
  std::array<Entry, kWindowLength + MaxTIDsPerBTreePage> entries_;
};

}  // namespace

void sample_btree(Relation index, SizeModel& model) {
  auto* window = make<Window>(index);
  for_spread_blocks(index, 2 * kWindows, [&](BlockNumber block, uint64_t stands_for) {
    const size_t entries = window->fill_from(block);
    model.add(window->entries(), static_cast<double>(entries * stands_for));
  });
  pfree(window);
}

}  // namespace alix
