#include "storage/descent.h"

#include "storage/cache.h"

namespace alix {
namespace {

// The level expected of the root.
constexpr int kAnyLevel = -1;

// A step down the tree.
struct Link {
  Block block = kRootBlock;
  int level = kAnyLevel;
  Range fences = kEverything;
  Buffer* last_seen_in = nullptr;
};

// Where the last step came from, if that was a page and not a copy.
struct Origin {
  Block block = InvalidBlockNumber;
  uint32_t revision = 0;
};

bool leads_to(const Page& page, const Link& link, Entry target) {
  const NodeHeader& header = page.header;
  const bool is_level =
      link.level == kAnyLevel ? header.level > 0 && !page.is_free() : header.level == link.level;
  return is_level && header.fences == link.fences && header.fences.contains(target);
}

Link follow(const Page& page, CachedNode* copy, const Descent& descent) {
  // The root itself is wanted: come back to it with the right lock.
  if (page.header.level == descent.level) return {kRootBlock, descent.level};
  const Inner node(page);
  const uint32_t guess = node.guess(descent.target.key);
  if (copy != nullptr) prefetch(&copy->buffers[guess]);
  const uint32_t slot = node.find(descent.target, guess);
  return {node.block(slot), page.header.level - 1, node.fences(slot),
          copy != nullptr ? &copy->buffers[slot] : nullptr};
}

Node pin_link(Relation index, const Link& link, BufferAccessStrategy strategy) {
  // ReadRecentBuffer() skips the buffer table, but also does not tell the replacement policy that
  // the page is in use. Now and then, ReadBuffer() has to.
  static uint32_t dice = 1;
  dice = dice * 1664525 + 1013904223;
  if (link.last_seen_in != nullptr && *link.last_seen_in != InvalidBuffer) {
    const Buffer buffer = *link.last_seen_in;
    Page* page = page_in(buffer);
    prefetch_leaf(page);
    if (dice >> 27 != 0 && ReadRecentBuffer(file_of(index), MAIN_FORKNUM, link.block, buffer)) {
      pgstat_count_buffer_read(index);
      pgstat_count_buffer_hit(index);
      return {buffer, link.block, page};
    }
  }
  const Node node = pin_node(index, link.block, strategy);
  if (link.last_seen_in != nullptr) *link.last_seen_in = node.buffer;
  return node;
}

// A node can differ from what its parent said only if the parent has changed since, because both
// change in one step.
void require_changed(Relation index, const Origin& parent, const Link& link) {
  if (link.level == kAnyLevel) report_damage(index, kRootBlock, "It is not the root of a tree.");
  if (parent.block == InvalidBlockNumber) return;
  Node again = read_node(index, parent.block, Lock::kShare);
  const bool is_unchanged = again.header().revision == parent.revision;
  again.release();
  if (is_unchanged) {
    report_damage(index, link.block,
                  psprintf("It does not match its parent at block %u.", parent.block));
  }
}

}  // namespace

Node lock_node(Relation index, const Descent& descent, Node pinned) {
  bool use_cache = descent.use_cache;
  Link link;
  Origin origin;
  CachedNode* const root =
      use_cache && descent.level == 0 ? find_cached(index, kRootBlock) : nullptr;
  if (root != nullptr) {
    RecentLeaf& recent = root->recent_leaf;
    link = recent.fences.contains(descent.target)
               ? Link{recent.block, 0, recent.fences, &recent.buffer}
               : follow(root->page, root, descent);
  }
  for (;;) {
    const bool is_wanted = link.level == descent.level;
    if (!is_wanted && use_cache) {
      CachedNode* copy = find_cached(index, link.block);
      if (copy != nullptr && copy->page.header.level >= descent.level &&
          leads_to(copy->page, link, descent.target)) {
        link = follow(copy->page, copy, descent);
        origin = {};
        continue;
      }
    }

    if (pinned.block != link.block || !pinned) {
      pinned.unpin();
      pinned = pin_link(index, link, is_wanted ? descent.strategy : nullptr);
    }
    if (pinned) {
      pinned.lock(is_wanted ? descent.lock : Lock::kShare);
      require_readable(index, pinned);
      if (leads_to(*pinned.page, link, descent.target)) {
        if (is_wanted) {
          // Should the root's copy have been replaced meanwhile, this goes to one that ignores it.
          if (root != nullptr) root->recent_leaf = {link.fences, pinned.block, pinned.buffer};
          return pinned;
        }
        if (pinned.header().level < descent.level) break;
        link = follow(*pinned.page, offer_to_cache(index, pinned), descent);
        origin = {pinned.block, pinned.header().revision};
        pinned.release();
        continue;
      }
      pinned.release();
    }

    require_changed(index, origin, link);
    CHECK_FOR_INTERRUPTS();
    use_cache = false;
    link = {};
  }
  pinned.release();
  return {};
}

uint8_t root_level(Relation index) {
  if (const CachedNode* copy = find_cached(index, kRootBlock)) return copy->page.header.level;
  Node root = read_node(index, kRootBlock, Lock::kShare);
  if (!leads_to(*root.page, {}, kFirstEntry)) require_changed(index, {}, {});
  const uint8_t level = root.header().level;
  offer_to_cache(index, root);
  root.release();
  return level;
}

}  // namespace alix
