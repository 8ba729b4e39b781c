// Reads pages that format version 1 wrote. If this fails, indexes on users' disks no longer open.
//
// A new version's file is written once, by running this with ALIX_WRITE_FIXTURE set, and is never
// written again.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <set>

#include "columns.h"
#include "leaves.h"
#include "node/inner.h"
#include "node/verify.h"

namespace alix::test {
namespace {

constexpr const char* kFixture = "test/unit/format_1.pages";
constexpr size_t kLeaves = 13;
constexpr size_t kInnerPage = 15;  // Which column and family the last page has.
constexpr uint32_t kEvery = 50;    // Of so many entries, one each is in the tail, hinted and gone.

Leaf::AllEntries scratch;

// The last leaf has enough for a segment whose positions take ten bits.
uint32_t count_of(size_t page) { return page + 1 == kLeaves ? 1500 : 600; }

// A leaf for each kind of column, going through the heaps and families in turn; then an inner node.
std::vector<Entry> entries_of(size_t page) {
  return make_entries(columns()[page % columns().size()], kHeaps[page % 4],
                      page < kLeaves ? count_of(page) : 300);
}

NodePolicy policy_of(size_t page) {
  const Preference forced{{}, Selection::kForced, static_cast<Family>(page % kFamilyCount)};
  return {.kind = columns()[page % columns().size()].kind, .leaf = forced, .inner = forced};
}

void write_fixture() {
  std::ofstream file(kFixture, std::ios::binary);
  const auto write = [&](const Page& page) {
    file.write(reinterpret_cast<const char*>(&page), sizeof page);
  };
  for (size_t page = 0; page < kLeaves; ++page) {
    const std::vector<Entry> entries = entries_of(page);
    std::vector<Entry> packed;
    for (uint32_t i = 0; i < entries.size(); ++i) {
      if (i % kEvery != 0) packed.push_back(entries[i]);
    }
    Leaves leaves(policy_of(page), packed);
    for (uint32_t i = 0; i < entries.size(); i += kEvery) leaves.insert(entries[i]);
    for (uint32_t i = 0; i < entries.size(); i += kEvery) {
      leaves.mark(entries[i + i % 3], kDeadHint);
      leaves.mark(entries[i + (i + 1) % 3], kTombstone);
    }
    ASSERT_EQ(leaves.pages().size(), 1U);
    write(leaves.pages()[0]);
  }
  std::vector<Child> children{{kFirstEntry, 1}};
  for (const Entry& low : entries_of(kInnerPage))
    children.push_back({low, children.back().block + 1});
  Page page;
  write_inner(page, {1, children, kEndEntry}, policy_of(kInnerPage));
  write(page);
}

class Format : public testing::Test {
 protected:
  void SetUp() override {
    if (std::getenv("ALIX_WRITE_FIXTURE") != nullptr) write_fixture();
    std::ifstream file(kFixture, std::ios::binary);
    ASSERT_TRUE(file.read(reinterpret_cast<char*>(pages_.data()), std::ssize(pages_) * kPageBytes));
  }

  const Page& page(size_t index) const { return pages_[index]; }

 private:
  std::vector<Page> pages_{kLeaves + 1};
};

TEST_F(Format, PagesAreSoundAndTheirModelsStillFit) {
  for (size_t index = 0; index <= kLeaves; ++index) {
    const NodeHeader& header = page(index).header;
    EXPECT_EQ(header.magic, kMagic);
    EXPECT_EQ(header.format_version, 1);
    EXPECT_EQ(header.family, policy_of(index < kLeaves ? index : kInnerPage).leaf.forced);
    ASSERT_STREQ(find_damage(page(index), scratch), nullptr) << index;
    EXPECT_NEAR(summarize(page(index)).mean_error, header.fitted_error, 4) << index;
  }
}

TEST_F(Format, LeavesHoldTheirEntriesAndMarks) {
  for (size_t index = 0; index < kLeaves; ++index) {
    const std::vector<Entry> entries = entries_of(index);
    std::set<Entry> unburied(entries.begin(), entries.end());
    std::set<Entry> hinted;
    for (uint32_t i = 0; i < entries.size(); i += kEvery) {
      hinted.insert(entries[i + i % 3]);
      unburied.erase(entries[i + (i + 1) % 3]);
    }
    const Leaf leaf(page(index));
    const auto read = [&](Filter filter) {
      return std::set(scratch.begin(), scratch.begin() + leaf.read_all(filter, scratch).value());
    };
    EXPECT_EQ(leaf.tail().size(), entries.size() / kEvery);
    EXPECT_EQ(read(kUnburied), unburied) << index;
    EXPECT_EQ(read(kOnlyHinted), hinted) << index;
  }
  EXPECT_GT(Leaf(page(kLeaves - 1)).segment_header(1).entries, 512);
}

TEST_F(Format, TheInnerNodeHoldsItsChildren) {
  const Inner node(page(kLeaves));
  Block block = 1;
  for (const Entry& low : entries_of(kInnerPage)) EXPECT_EQ(node.block(node.find(low)), ++block);
  EXPECT_EQ(node.size(), block);
}

}  // namespace
}  // namespace alix::test
