#include "codec/segment.h"

namespace alix {

uint32_t Segment::first_from(Entry bound, Positions among, uint32_t near) const {
  return among.first + search_outward(among.last - among.first, near,
                                      [&](uint32_t at) { return entry(among.first + at) < bound; });
}

void Segment::decode_all(uint32_t first, uint32_t last, Entry* out) const {
  const auto put_key = [out](uint32_t i, Key key) { out[i].key = key; };
  if (is_decimal()) {
    const auto convert = [decimal = header_.decimal()](uint64_t n) { return decimal.key(n); };
    keys().decode(first, last, 0, convert, put_key);
  } else {
    const auto convert = [base = header_.first_key, divisor = header_.divisor](uint64_t n) {
      return base + n * divisor;
    };
    keys().decode(first, last, 0, convert, put_key);
  }

  // Dividing by way of the reciprocal is exact, since number * rows stays far below 2^64.
  const uint64_t rows = header_.rows_per_block;
  const auto convert = [rows, reciprocal = ~uint64_t{0} / rows + 1](uint64_t number) {
    return tid_from(number, static_cast<uint64_t>((__uint128_t{number} * reciprocal) >> 64), rows);
  };
  tids().decode(first, last, 1, convert, [out](uint32_t i, Tid tid) { out[i].tid = tid; });
}

uint32_t Segment::decode(uint32_t first, uint32_t last, Filter filter, Entry* out) const noexcept {
  if (first >= last) return 0;
  if (last - first > size() / 2) {
    for (uint32_t at = 0, end = header_.payload_bytes(); at < end; at += 64) prefetch(payload_, at);
  }
  if ((filter.skipped & header_.marks) == 0 && filter.required == 0) {
    decode_all(first, last, out);
    return last - first;
  }
  uint32_t kept = 0;
  for (; first < last; first += kMarkWord) {
    const uint32_t length = std::min(kMarkWord, last - first);
    uint64_t wanted = ~marked_from(first, filter.skipped) & low_bits(length);
    if (filter.required != 0) wanted &= marked_from(first, filter.required);
    if (wanted == 0) continue;
    const Entry* decoded = out + kept;
    decode_all(first, first + length, out + kept);
    for (; wanted != 0; wanted &= wanted - 1) out[kept++] = decoded[std::countr_zero(wanted)];
  }
  return kept;
}

}  // namespace alix
