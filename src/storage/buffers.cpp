#include "storage/buffers.h"

extern "C" {
#include "storage/indexfsm.h"
}

namespace alix {
namespace {

// The file never shrinks, so its length is looked up only when a block lies past the known one.
bool block_exists(Relation index, Block block) {
  const auto* known = static_cast<const Block*>(index->rd_amcache);
  if (known != nullptr && block < *known) return true;
  const Block length = RelationGetNumberOfBlocks(index);
  forget_file_length(index);
  index->rd_amcache = make_in<Block>(index->rd_indexcxt, length);
  return block < length;
}

}  // namespace

void report_damage(Relation index, Block block, const char* detail) {
  ereport(ERROR,
          (errcode(ERRCODE_INDEX_CORRUPTED),
           errmsg("index \"%s\" is corrupt at block %u", RelationGetRelationName(index), block),
           errdetail_internal("%s", detail), errhint("Rebuild it with REINDEX.")));
}

void report_unreadable(Relation index, const Node& node) {
  if (node.header().magic != kMagic) report_damage(index, node.block, "It is not an alix page.");
  if (node.header().format_version == kFormatVersion) {
    report_damage(index, node.block, "The node's layout or model is malformed.");
  }
  ereport(ERROR,
          (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
           errmsg("index \"%s\" has format version %u at block %u", RelationGetRelationName(index),
                  node.header().format_version, node.block),
           errdetail("This release of alix reads format version %u.", kFormatVersion),
           errhint("Install the release that wrote the index, or rebuild it with REINDEX.")));
}

void forget_file_length(Relation index) {
  if (index->rd_amcache != nullptr) pfree(std::exchange(index->rd_amcache, nullptr));
}

Node pin_node(Relation index, Block block, BufferAccessStrategy strategy) {
  if (!block_exists(index, block)) return {};
  const Buffer buffer = ReadBufferExtended(index, MAIN_FORKNUM, block, RBM_NORMAL, strategy);
  return {buffer, block, page_in(buffer)};
}

Node read_node(Relation index, Block block, Lock lock, BufferAccessStrategy strategy) {
  const Node node = pin_node(index, block, strategy);
  if (!node) report_damage(index, block, "The block is past the end of the file.");
  node.lock(lock);
  require_readable(index, node);
  return node;
}

void report_wrong_child(Relation index, Block parent, Block child) {
  report_damage(index, child, psprintf("It does not match its parent at block %u.", parent));
}

void require_child(Relation index, const Node& parent, uint32_t slot, const Node& child) {
  if (!Inner(*parent.page).describes(slot, *child.page))
    report_wrong_child(index, parent.block, child.block);
}

Node lock_child(Relation index, const Node& parent, uint32_t slot) {
  const Block block = Inner(*parent.page).block(slot);
  if (block == parent.block) report_damage(index, block, "The node is its own child.");
  const Node child = read_node(index, block, Lock::kExclusive);
  require_child(index, parent, slot, child);
  return child;
}

Node allocate_node(Relation index) {
  // The free space map is a hint: its page may be in use, and even locked by the caller.
  for (Block block = 0; (block = GetFreeIndexPage(index)) != InvalidBlockNumber;) {
    Node node = block != kRootBlock ? pin_node(index, block) : Node{};
    if (node && ConditionalLockBuffer(node.buffer)) {
      require_readable(index, node);
      if (node.page->is_free()) return node;
      node.unlock();
    }
    node.unpin();
  }
  return append_node(index, MAIN_FORKNUM, nullptr);
}

Node append_node(Relation index, ForkNumber fork, BufferAccessStrategy strategy) {
  const Buffer buffer = extend_relation(index, fork, strategy);
  return {buffer, BufferGetBlockNumber(buffer), page_in(buffer)};
}

Leaf::AllEntries& leaf_scratch() {
  static Leaf::AllEntries scratch;
  return scratch;
}

}  // namespace alix
