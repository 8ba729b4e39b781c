#include "storage/cache.h"

namespace alix {
namespace {

// How many newcomers a copy turns away after its last use. Copying costs more than searching a node
// in its buffer, so a cache that is too small must not replace something on every miss.
constexpr uint32_t kCredit = 8;
constexpr uint32_t kWays = 4;

struct Slot {
  uint64_t owner;
  Block block;
  uint32_t credit;
  CachedNode* copy;
};
using Set = std::array<Slot, kWays>;

MemoryContext context = nullptr;
std::span<Set> sets;
int sized_for = 0;

void resize() {
  sets = {};
  if (context == nullptr) {
    context = AllocSetContextCreate(TopMemoryContext, "alix cache", ALLOCSET_SMALL_SIZES);
  }
  MemoryContextReset(context);
  constexpr size_t kAllocationOverhead = 128;
  const size_t count = size_t{1024} * std::max(cache_kilobytes - 1, 0) /
                       (sizeof(Set) + kWays * (sizeof(CachedNode) + kAllocationOverhead));
  sets = {static_cast<Set*>(MemoryContextAllocZero(context, count * sizeof(Set))), count};
  sized_for = cache_kilobytes;
}

// The OID keeps a temporary index apart from a permanent one with the same file number.
uint64_t owner_of(Relation index) {
  return uint64_t{RelationGetRelid(index)} << 32 | file_number(index);
}

Set* set_for(uint64_t owner, Block block) {
  if (sized_for != cache_kilobytes) [[unlikely]]
    resize();
  const uint64_t hash = (owner * 0xD6E8FEB86659FD93 + block) * 0x9E3779B97F4A7C15;
  return sets.empty() ? nullptr : &sets[(hash >> 32) * sets.size() >> 32];
}

// Keeps the sightings of the children that a node still has after a few splits or merges.
void refresh(CachedNode& copy, const Page& page) {
  const Inner before(copy.page);
  const Inner after(page);
  const std::array<Sighting, kMaxChildren> known = copy.sightings;
  for (uint32_t slot = 0, old = 0; slot < after.size(); ++slot) {
    while (old + 1 < before.size() && before.low(old) < after.low(slot)) ++old;
    copy.sightings[slot] = before.block(old) == after.block(slot) ? known[old] : Sighting{};
  }
  copy.page = page;
}

}  // namespace

CachedNode* find_cached(Relation index, Block block) {
  const uint64_t owner = owner_of(index);
  Set* set = set_for(owner, block);
  if (set == nullptr) return nullptr;
  for (Slot& slot : *set) {
    if (slot.block == block && slot.owner == owner) {
      slot.credit = kCredit;
      return slot.copy;
    }
  }
  return nullptr;
}

CachedNode* offer_to_cache(Relation index, const Node& node) {
  if (CachedNode* copy = find_cached(index, node.block)) {
    // The LSN and revision alone would miss a rebuild in place of a temporary index.
    if (std::memcmp(&copy->page, node.page, sizeof(Page)) != 0) refresh(*copy, *node.page);
    return copy;
  }
  const uint64_t owner = owner_of(index);
  Set* set = set_for(owner, node.block);
  if (set == nullptr) return nullptr;
  Slot& slot = *std::ranges::min_element(*set, {}, &Slot::credit);
  if (slot.credit > 0) {
    for (Slot& other : *set) --other.credit;
    return nullptr;
  }
  CachedNode* copy = slot.copy != nullptr ? slot.copy : make_in<CachedNode>(context);
  copy->recent_leaf = {};
  copy->page = *node.page;
  copy->sightings.fill({});
  slot = {owner, node.block, kCredit, copy};
  return copy;
}

}  // namespace alix
