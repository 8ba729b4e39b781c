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
  Sighting* sighting = nullptr;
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
  if (copy != nullptr) prefetch(&copy->sightings[guess]);
  const uint32_t slot = node.find(descent.target, guess);
  return {node.block(slot), page.header.level - 1, node.fences(slot),
          copy != nullptr ? &copy->sightings[slot] : nullptr};
}

bool was_seen(const Link& link) {
  return link.sighting != nullptr && link.sighting->buffer != InvalidBuffer;
}

Node pin_link(Relation index, const Link& link, const Descent& descent) {
  // ReadRecentBuffer() skips the buffer table, but also does not tell the replacement policy that
  // the page is in use. Now and then, ReadBuffer() has to.
  static uint32_t dice = 1;
  dice = dice * 1664525 + 1013904223;
  BufferAccessStrategy strategy = link.level == descent.level ? descent.strategy : nullptr;
  if (was_seen(link)) {
    const Buffer buffer = link.sighting->buffer;
    if (descent.lock == Lock::kShare) {
      link.sighting->outline.prefetch_lookup(page_in(buffer), link.fences, descent.target.key);
    } else {
      link.sighting->outline.prefetch_insert(page_in(buffer));
    }
    if (dice >> 27 != 0 && pin_recent_buffer(index, link.block, buffer, strategy)) {
      return {buffer, link.block, page_in(buffer)};
    }
  }
  const Node node = pin_node(index, link.block, strategy);
  if (link.sighting != nullptr) link.sighting->buffer = node.buffer;
  return node;
}

// Should the root's copy have been replaced meanwhile, this writes to one that ignores it.
void remember_leaf(CachedNode& root, const Link& link, const Node& leaf, Lock lock) {
  if (link.sighting == &root.recent_leaf.sighting) return;
  if (link.sighting != nullptr) {
    LeafOutline& outline = link.sighting->outline;
    lock == Lock::kShare ? outline.note_segments(Leaf(*leaf.page))
                         : outline.note_tail(Leaf(*leaf.page));
  }
  root.recent_leaf = {leaf.header().fences, leaf.block, {leaf.buffer, {}}};
}

// A node can differ from what its parent said only if the parent has changed since, because both
// change in one step.
void require_changed(Relation index, const Origin& parent, const Link& link) {
  if (link.level == kAnyLevel) report_damage(index, kRootBlock, "It is not the root of a tree.");
  if (parent.block == InvalidBlockNumber) return;
  Node again = read_node(index, parent.block, Lock::kShare);
  const bool is_unchanged = again.header().revision == parent.revision;
  again.release();
  if (is_unchanged) report_wrong_child(index, parent.block, link.block);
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
               ? Link{recent.block, 0, recent.fences, &recent.sighting}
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
      pinned = pin_link(index, link, descent);
    }
    if (pinned) {
      pinned.lock(is_wanted ? descent.lock : Lock::kShare);
      require_readable(index, pinned);
      if (leads_to(*pinned.page, link, descent.target)) {
        if (is_wanted) {
          if (root != nullptr) remember_leaf(*root, link, pinned, descent.lock);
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

void expect_descent(Relation index, Entry target) {
  CachedNode* const root = find_cached(index, kRootBlock);
  Link link;
  for (CachedNode* copy = root; link.level != 0;
       copy = link.level > 0 ? find_cached(index, link.block) : nullptr) {
    if (copy == nullptr || !leads_to(copy->page, link, target)) return;
    link = follow(copy->page, copy, {.target = target});
  }
  if (!was_seen(link)) return;
  const Buffer buffer = link.sighting->buffer;
  link.sighting->outline.prefetch_lookup(page_in(buffer), link.fences, target.key);
  if (!BufferIsLocal(buffer)) prefetch(GetBufferDescriptor(buffer - 1));
  root->recent_leaf = {link.fences, link.block, {buffer, {}}};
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
