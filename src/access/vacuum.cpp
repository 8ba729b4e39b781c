#include "access/vacuum.h"

#include "access/options.h"
#include "node/leaf_marks.h"
#include "storage/descent.h"
#include "storage/merge.h"
#include "storage/wal.h"

extern "C" {
#include "commands/progress.h"
}

namespace alix {
namespace {

// Repacking logs the whole page, so a leaf keeps its tombstones until they are this share of it.
constexpr uint32_t kRepackDivisor = 3;

class Vacuum {
 public:
  Vacuum(const IndexVacuumInfo& info, IndexBulkDeleteResult& stats)
      : info_(info), stats_(stats), policy_(policy_of(info.index)) {}

  // Takes a cleanup lock on every leaf, in key order, even where nothing is to be removed: a scan
  // may still hold copies of entries that have since moved right or been pruned.
  void clean_leaves(IndexBulkDeleteCallback is_dead, void* callback_state) {
    stats_.num_index_tuples = 0;
    stats_.estimated_count = false;
    if (info_.report_progress) {
      pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_TOTAL,
                                   RelationGetNumberOfBlocks(info_.index));
    }
    int64 leaves = 0;
    const Descent descent{.target = {}, .lock = Lock::kCleanup, .strategy = info_.strategy};
    for_each_node(info_.index, descent, [&](Node& leaf) {
      clean(leaf, is_dead, callback_state);
      release_and_merge(leaf);
      if (info_.report_progress) pgstat_progress_update_param(PROGRESS_SCAN_BLOCKS_DONE, ++leaves);
    });
  }

  void merge_experts() {
    for (uint8_t level = 1, top = root_level(info_.index); level < top; ++level) {
      for_each_node(info_.index, {.target = {}, .level = level},
                    [&](Node& node) { release_and_merge(node); });
    }
  }

 private:
  void clean(const Node& leaf, IndexBulkDeleteCallback is_dead, void* callback_state) {
    Page marked = *leaf.page;
    uint32_t live = 0;
    uint32_t dead = 0;
    const bool is_sound = mark_where(marked, kEverything, kTombstone, [&](Entry entry) {
      ItemPointerData row = pointer_of(entry);
      const bool is_gone = is_dead(&row, callback_state);
      ++(is_gone ? dead : live);
      return is_gone;
    });
    if (!is_sound) report_bad_segment(info_.index, leaf.block);
    stats_.tuples_removed += dead;
    stats_.num_index_tuples += live;
    if (dead == 0) return;

    const uint32_t stored = Leaf(marked).size();
    Page repacked;
    const bool is_repacked = live <= stored - stored / kRepackDivisor &&
                             repack_leaf(marked, policy_, repacked) == Rewrite::kDone;
    replace_pages(info_.index, {{leaf, is_repacked ? repacked : marked}});
  }

  // The nodes of a level come here in key order.
  void release_and_merge(Node& node) {
    const uint8_t level = node.header().level;
    const Entry fence = node.header().fences.low;
    const LeafLoad load = load_of(*node.page);
    node.release();
    pause_vacuum();
    std::optional<LeafLoad> joined;
    if (fence != kFirstEntry && should_merge(level, previous_, load, policy_)) {
      joined = merge_at(info_.index, level, fence, policy_);
    }
    previous_ = joined.value_or(load);
    // Joining two nodes makes siblings of the children that face each other.
    for (uint8_t below = level; joined; joined = merge_at(info_.index, --below, fence, policy_)) {
      ++stats_.pages_newly_deleted;
      if (below + 1 == level) --previous_.entries;
      if (below == 0) break;
    }
  }

  const IndexVacuumInfo& info_;
  IndexBulkDeleteResult& stats_;
  NodePolicy policy_;
  LeafLoad previous_{};
};

IndexBulkDeleteResult* new_stats() {
  return static_cast<IndexBulkDeleteResult*>(palloc0(sizeof(IndexBulkDeleteResult)));
}

}  // namespace

IndexBulkDeleteResult* bulk_delete(IndexVacuumInfo* info, IndexBulkDeleteResult* stats,
                                   IndexBulkDeleteCallback is_dead, void* callback_state) {
  if (stats == nullptr) stats = new_stats();
  Vacuum vacuum(*info, *stats);
  vacuum.clean_leaves(is_dead, callback_state);
  vacuum.merge_experts();
  return stats;
}

IndexBulkDeleteResult* vacuum_cleanup(IndexVacuumInfo* info, IndexBulkDeleteResult* stats) {
  if (info->analyze_only) return stats;
  if (stats == nullptr) {
    // Nothing was deleted, so the leaves go unread and uncounted.
    stats = new_stats();
    stats->num_index_tuples = info->num_heap_tuples;
    stats->estimated_count = true;
  } else if (!info->estimated_count) {
    // Concurrent inserts, and rows that died too late for this VACUUM, were counted as well.
    stats->num_index_tuples = std::min(stats->num_index_tuples, info->num_heap_tuples);
  }
  stats->pages_free = stats->pages_deleted = record_free_pages(info->index, info->strategy);
  stats->num_pages = RelationGetNumberOfBlocks(info->index);
  return stats;
}

}  // namespace alix
