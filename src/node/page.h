// What every alix page starts with. The rest is a leaf (node/leaf.h) or an inner node
// (node/inner.h).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "advisor/advisor.h"
#include "codec/key.h"
#include "model/model.h"

namespace alix {

inline constexpr uint32_t kPageBytes = 8192;
inline constexpr uint32_t kMagic = 0x78696C61;  // "alix"
inline constexpr uint16_t kFormatVersion = 1;

using Block = uint32_t;
inline constexpr Block kRootBlock = 0;

// Leaves are at level 0. A page that is in no tree is at kFreeLevel.
inline constexpr uint8_t kMaxLevel = 32;
inline constexpr uint8_t kFreeLevel = 0xFF;

// PostgreSQL's page header. The bytes from lower up to upper are unused, and always zero.
struct PageFrame {
  std::array<std::byte, 12> server_owned;  // LSN, checksum and flags.
  uint16_t lower;
  uint16_t upper;
  uint16_t special;
  uint16_t size_and_layout;
  uint32_t unused;
};

struct NodeHeader {
  PageFrame frame;
  uint32_t magic;
  uint16_t format_version;
  uint8_t level;
  Family family;
  Range fences;
  uint32_t revision;  // Grows with every change but an append to the tail, and across reuse.
  uint16_t items;     // Packed entries, or children.
  uint16_t model_bytes;
  uint16_t fitted_error;  // The model's mean error when it was fitted, rounded up.

  // The rest is zero but in leaves.
  uint16_t tail_offset;
  uint16_t tail_capacity;
  uint8_t tail_key_bytes;
  uint8_t print_shift;
  Key first_key;  // Of the packed entries; without any, of the fences.
  Key last_key;
};
static_assert(sizeof(NodeHeader) == 96);

// The model follows the header.
struct Page {
  NodeHeader header;
  std::array<std::byte, kPageBytes - sizeof(NodeHeader)> body;

  std::byte* bytes() { return reinterpret_cast<std::byte*>(this); }
  const std::byte* bytes() const { return reinterpret_cast<const std::byte*>(this); }
  ModelView model() const { return {header.family, header.model_bytes, body.data()}; }

  // An all-zero page: the file was extended, and then the server stopped or the split failed.
  bool is_new() const { return header.frame.upper == 0; }
  bool is_free() const { return is_new() || header.level == kFreeLevel; }
};
static_assert(sizeof(Page) == kPageBytes);

// How an index's nodes are written.
struct NodePolicy {
  KeyKind kind = KeyKind::kInteger;
  Preference leaf;
  Preference inner;
  uint32_t fill_percent = 90;
  uint32_t max_items = UINT16_MAX;
};

// Clears a page and makes it a node without items or model.
void start_page(Page& page, uint8_t level, const Range& fences) noexcept;

// Gives a node its model: that of the page it replaces while the error has not drifted, or else a
// newly chosen one. Pass no such page to have the advisor asked in any case.
// `keys` are a Sample's, of a node with `count` items; those of a damaged one are put in order.
void set_model(Page& page, std::span<Key> keys, uint32_t count, const Preference& preference,
               const Page* replaced) noexcept;

// Gives a node the model of another, however badly it fits.
void copy_model(Page& page, const Page& from) noexcept;

}  // namespace alix
