#include "node/tail.h"

#include <cstring>

namespace alix {

uint32_t Tail::collect(const Range& range, Filter filter, Entry* out) const noexcept {
  // The compiler's portable vectors: 16 bytes are baseline everywhere, so this needs no dispatch.
  using Prints = uint8_t __attribute__((vector_size(kPrintVector)));
  const uint8_t lowest = print(range.low.key);
  const auto spread = static_cast<uint8_t>(print(range.high.key) - lowest);
  const uint32_t count = size();
  uint32_t found = 0;
  for (uint32_t first = 0; first < count; first += kPrintVector) {
    const auto prints = load<Prints>(page_.bytes() + header_.tail_offset + first);
    const auto halves = std::bit_cast<std::array<uint64_t, 2>>(prints - lowest <= spread);
    if ((halves[0] | halves[1]) == 0) continue;
    for (uint32_t half = 0; half < 2; ++half) {
      for (uint64_t hits = halves[half] & 0x0101010101010101; hits != 0; hits &= hits - 1) {
        const uint32_t slot = first + 8 * half + std::countr_zero(hits) / 8;
        if (slot >= count) break;
        out[found] = entry(slot);
        found += range.contains(out[found]) && filter.accepts(marks(slot)) ? 1 : 0;
      }
    }
  }
  if (found > 1 && !std::is_sorted(out, out + found)) std::sort(out, out + found);
  return found;
}

void start_tail(Page& page, uint32_t offset, uint32_t max_entries) noexcept {
  NodeHeader& header = page.header;
  const Key widest = header.fences.high.key - header.fences.low.key;
  header.tail_key_bytes = static_cast<uint8_t>(packed_bytes(1, packed_width(widest)));
  header.print_shift =
      static_cast<uint8_t>(std::bit_width((header.last_key - header.first_key) >> 8));
  header.tail_offset = static_cast<uint16_t>(offset);
  const uint32_t room =
      (header.frame.upper - kPrintVector - offset) / (1 + Tail(page).slot_bytes());
  header.tail_capacity = static_cast<uint16_t>(std::min({room, max_entries, kMaxTailEntries}));
  header.frame.lower = static_cast<uint16_t>(Tail(page).slot_offset(0));
}

void mark_in_tail(Page& page, uint32_t slot, Marks mark) noexcept {
  page.bytes()[Tail(page).slot_offset(slot + 1) - 1] |= std::byte{mark} << (Tail::kMarkShift % 8);
}

}  // namespace alix
