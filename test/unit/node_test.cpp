#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "columns.h"
#include "leaves.h"
#include "node/inner.h"
#include "node/leaf_builder.h"
#include "node/leaf_marks.h"
#include "node/verify.h"

namespace alix::test {
namespace {

Leaf::AllEntries scratch;

NodePolicy policy_for(KeyKind kind, Family family = Family::kLinear) {
  const Preference forced{{}, Selection::kForced, family};
  return {.kind = kind, .leaf = forced, .inner = forced};
}

void expect_same(const Leaves& leaves, const std::set<Entry>& model, std::mt19937_64& random) {
  for (const Page& page : leaves.pages()) {
    ASSERT_STREQ(find_damage(page, scratch), nullptr);
    const std::span free_space(page.bytes() + page.header.frame.lower,
                               page.bytes() + page.header.frame.upper);
    ASSERT_EQ(std::ranges::count(free_space, std::byte{0}), std::ssize(free_space));
  }
  const std::vector<Entry> all(model.begin(), model.end());
  ASSERT_EQ(leaves.read(kEverything, {}), all);
  for (int probe = 0; probe < 60 && !all.empty(); ++probe) {
    const size_t first = random() % all.size();
    const size_t last = std::min(first + (probe % 3 == 0 ? 0 : random() % 700), all.size() - 1);
    const Range range =
        probe % 4 < 2 ? key_range(all[first].key, all[last].key) : Range{all[first], all[last]};
    const ReadOptions options{probe % 2 == 1, kUnburied, 1 + static_cast<uint32_t>(random() % 300)};
    std::vector<Entry> expected(model.lower_bound(range.low), model.lower_bound(range.high));
    if (options.backward) std::reverse(expected.begin(), expected.end());
    ASSERT_EQ(leaves.read(range, options), expected);
  }
}

// Builds on part of a column, inserts the rest, deletes most, and brings some back.
void live_through(const NodePolicy& policy, std::vector<Entry> entries, std::mt19937_64& random) {
  const uint64_t order = random() % 3;
  if (order == 0) std::shuffle(entries.begin(), entries.end(), random);
  if (order == 1) std::reverse(entries.begin(), entries.end());
  const std::span<Entry> built = std::span(entries).first(random() % 2 * entries.size() / 2);
  std::sort(built.begin(), built.end());
  Leaves leaves(policy, built);
  std::set<Entry> model(built.begin(), built.end());
  ASSERT_NO_FATAL_FAILURE(expect_same(leaves, model, random));

  for (const Entry& entry : std::span(entries).subspan(built.size())) {
    leaves.insert(entry);
    model.insert(entry);
  }
  ASSERT_NO_FATAL_FAILURE(expect_same(leaves, model, random));

  for (const Entry& entry : entries) {
    if (random() % 4 == 0) continue;
    leaves.mark(entry, kTombstone);
    random() % 16 == 0 ? leaves.insert(entry) : void(model.erase(entry));
  }
  ASSERT_NO_FATAL_FAILURE(expect_same(leaves, model, random));
  leaves.merge_sparse();
  ASSERT_NO_FATAL_FAILURE(expect_same(leaves, model, random));
}

TEST(Leaf, AgreesWithASetThroughInsertsDeletesSplitsAndMerges) {
  std::mt19937_64 random(4);
  for (const Column& kind : columns()) {
    for (const Heap heap : kHeaps) {
      SCOPED_TRACE(kind.name + " on heap " + std::to_string(static_cast<int>(heap)));
      NodePolicy policy = policy_for(kind.kind, static_cast<Family>(random() % kFamilyCount));
      policy.fill_percent = 10 + random() % 4 * 30;
      ASSERT_NO_FATAL_FAILURE(live_through(policy, make_entries(kind, heap, 8000), random));
      policy.max_items = 8 + random() % 2 * 100;
      ASSERT_NO_FATAL_FAILURE(live_through(policy, make_entries(kind, heap, 400), random));
    }
  }
}

// A tail that widens every segment of a dense leaf needs many pages, not two.
TEST(Leaf, SplitsWhenTheTailWidensEverySegment) {
  std::mt19937_64 random(5);
  std::vector<Entry> entries = make_entries(column("serial"), Heap::kInOrder, 18000);
  for (Entry& entry : entries) entry.key = (entry.key - kSignBit) << 44;
  Leaves leaves(policy_for(KeyKind::kInteger), entries);
  ASSERT_EQ(leaves.pages().size(), 1U);
  std::set<Entry> model(entries.begin(), entries.end());
  for (int i = 0; i < 2000; ++i) {
    const Entry entry{random() % kNullTid, random() % entries.back().key};
    leaves.insert(entry);
    model.insert(entry);
  }
  EXPECT_GT(leaves.pages().size(), 4U);
  expect_same(leaves, model, random);
}

TEST(Leaf, SegmentsAreLongOnlyWhereKeysAndRowsKeepToALine) {
  const auto longest = [](const char* name, Heap heap, unsigned shift = 0) {
    std::vector<Entry> entries = make_entries(column(name), heap, 6000);
    for (Entry& entry : entries) entry.key = (entry.key << shift) + entry.key % 3;
    const Leaves leaves(policy_for(KeyKind::kInteger), entries);
    const Leaf leaf(leaves.pages()[0]);
    uint32_t most = 0;
    for (uint32_t i = 0; i < leaf.segments(); ++i)
      most = std::max<uint32_t>(most, leaf.segment_header(i).entries);
    return most;
  };
  EXPECT_EQ(longest("jittered", Heap::kInOrder), kMaxSegmentEntries);
  EXPECT_EQ(longest("jittered", Heap::kVaryingWidths), kMaxSegmentEntries);
  EXPECT_EQ(longest("jittered", Heap::kInOrder, 16), kLongSegment);
  EXPECT_LE(longest("jittered", Heap::kFewMoved), kLongSegment);
  EXPECT_EQ(longest("random", Heap::kInOrder), kUsualSegment);
}

// The hardest leaf to split: one segment, which loses its line, beside a full tail of the widest
// entries, all of them in one half.
TEST(Leaf, SplitsALoneLongSegmentBesideAFullTail) {
  std::mt19937_64 random(6);
  const NodePolicy policy = policy_for(KeyKind::kInteger);
  for (unsigned shift = 0; shift <= 20; ++shift) {
    std::vector<Entry> entries = make_entries(column("jittered"), Heap::kInOrder, 1024);
    for (Entry& entry : entries) entry.key = (entry.key << shift) + entry.key % 3;
    LeafBuilder builder(policy, filled_leaf(policy));
    builder.expect_like(SegmentWriter(policy.kind).plan(entries));
    entries.resize(builder.add_segment(entries));
    Page page;
    builder.finish(page, kEverything);
    for (uint32_t i = 0; i < entries.size() / 8; ++i)
      mark_entries(page, {&entries[entries.size() - 9 - i], 1}, kTombstone);
    while (!Tail(page).full()) {
      const Key key = entries[entries.size() - 1 - random() % (entries.size() / 2)].key;
      append_to_tail(page, {random() % kNullTid, random() % 8 == 0 ? random() | kSignBit : key});
    }
    const uint32_t count = Leaf(page).read_all(kUnburied, scratch).value();
    const std::vector<Entry> expected(scratch.begin(), scratch.begin() + count);

    Halves halves;
    ASSERT_TRUE(split_leaf(page, policy, scratch, halves)) << shift;
    std::vector<Entry> found;
    for (const Page* half : {&halves.left, &halves.right}) {
      const uint32_t size = Leaf(*half).read_all(kUnburied, scratch).value();
      found.insert(found.end(), scratch.begin(), scratch.begin() + size);
    }
    EXPECT_EQ(found, expected) << shift;
  }
}

TEST(Leaf, HintsHideEntriesOnlyFromReadsThatAskForIt) {
  const std::vector<Entry> entries = make_entries(column("gappy"), Heap::kShuffled, 100);
  Leaves leaves(policy_for(KeyKind::kInteger), std::span(entries).first(90));
  for (const Entry& entry : std::span(entries).subspan(90)) leaves.insert(entry);
  for (const size_t at : {3, 50, 95}) leaves.mark(entries[at], kDeadHint);
  leaves.mark(entries[50], kTombstone);
  EXPECT_EQ(leaves.read(kEverything, {.filter = kUnburied}).size(), 99U);
  EXPECT_EQ(leaves.read(kEverything, {.filter = kUnmarked}).size(), 97U);
  EXPECT_EQ(leaves.read(kEverything, {.filter = kOnlyHinted}),
            (std::vector{entries[3], entries[95]}));
}

TEST(Leaf, GrowingAtEitherEndLeavesPagesNearlyAsFullAsABuild) {
  for (const char* name : {"serial", "minutes", "random"}) {
    std::vector<Entry> entries = make_entries(column(name), Heap::kInOrder, 200000);
    const size_t built = Leaves(policy_for(KeyKind::kInteger), entries).pages().size();
    for (const double allowed : {1.25, 1.5}) {
      Leaves leaves(policy_for(KeyKind::kInteger), {});
      for (const Entry& entry : entries) leaves.insert(entry);
      EXPECT_LE(static_cast<double>(leaves.pages().size()), allowed * static_cast<double>(built))
          << name;
      std::reverse(entries.begin(), entries.end());
    }
  }
}

TEST(Leaf, AppendsLeaveAdvisedModelsBehindThem) {
  const NodePolicy policy{.leaf = {.weights = {1, 0, 0}}};
  Leaves leaves(policy, {});
  for (const Entry& entry : make_entries(column("random"), Heap::kInOrder, 20000))
    leaves.insert(entry);
  ASSERT_GT(leaves.pages().size(), 10U);
  for (const Page& page : leaves.pages())
    EXPECT_EQ(page.header.family == Family::kLinear, &page == &leaves.pages().back());
}

TEST(Inner, FindsEveryChildWithEveryFamily) {
  for (size_t family = 0; family < kFamilyCount; ++family) {
    for (const Column& kind : columns()) {
      std::vector<Child> children{{kFirstEntry, 0}};
      for (const Entry& entry : make_entries(kind, Heap::kAnywhere, kMaxChildren - 1)) {
        children.push_back({entry, static_cast<Block>(children.size())});
      }
      Page page;
      write_inner(page, {1, children, kEndEntry},
                  policy_for(kind.kind, static_cast<Family>(family)));
      ASSERT_STREQ(find_damage(page, scratch), nullptr);
      const Inner node(page);
      for (const Child& child : children) {
        ASSERT_EQ(node.block(node.find(child.low)), child.block);
        ASSERT_EQ(node.block(node.find(node.fences(child.block).high.previous())), child.block);
      }
    }
  }
}

}  // namespace
}  // namespace alix::test
