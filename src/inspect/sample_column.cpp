// A few blocks of the table cut the order of entries into strata of about equal size. One pass then
// counts each stratum exactly, and keeps its lowest entries as its window. Uneven strata make the
// estimate less precise, but do not bias it. Strata are bounded by entries and not by keys, so they
// divide a heavily repeated key too.
#include "inspect/sampling.h"

extern "C" {
#include "access/htup_details.h"
}

namespace alix {
namespace {

constexpr size_t kSampledBlocks = 8 * kWindows;

class Stratum {
 public:
  explicit Stratum(std::span<Entry> room) : room_(room) {}

  void add(Entry entry) {
    ++entries_;
    if (entry >= window_end_) return;
    room_[kept_++] = entry;
    if (kept_ < room_.size()) return;
    kept_ /= 2;
    std::nth_element(room_.data(), room_.data() + kept_, room_.data() + room_.size());
    window_end_ = room_[kept_];
  }

  void report_to(SizeModel& model) const {
    model.add(room_.first(kept_), static_cast<double>(entries_));
  }

 private:
  std::span<Entry> room_;
  size_t kept_ = 0;  // All entries below window_end_.
  Entry window_end_ = kEndEntry;
  uint64_t entries_ = 0;
};

template <typename T>
std::span<T> allocate(size_t count) {
  return {static_cast<T*>(palloc(count * sizeof(T))), count};
}

class TableReader {
 public:
  TableReader(Relation table, AttrNumber column, Type type)
      : table_(table), column_(column), type_(type), slot_(table_slot_create(table, nullptr)) {}

  // Where each stratum but the first starts.
  std::span<const Entry> find_bounds() const {
    const std::span sample = allocate<Entry>(kSampledBlocks * MaxHeapTuplesPerPage);
    size_t sampled = 0;
    size_t expected = 0;
    for_spread_blocks(table_, kSampledBlocks, [&](BlockNumber block, uint64_t stands_for) {
      ItemPointerData first;
      ItemPointerData last;
      ItemPointerSet(&first, block, FirstOffsetNumber);
      ItemPointerSet(&last, block, MaxHeapTuplesPerPage);
      TableScanDesc scan = table_beginscan_tidrange(table_, GetActiveSnapshot(), &first, &last);
      while (sampled < sample.size() &&
             table_scan_getnextslot_tidrange(scan, ForwardScanDirection, slot_)) {
        sample[sampled++] = current();
        expected += stands_for;
      }
      table_endscan(scan);
    });
    std::sort(sample.data(), sample.data() + sampled);

    const size_t strata =
        std::clamp<size_t>(std::min(expected / kWindowLength, sampled), 1, kWindows);
    const std::span bounds = allocate<Entry>(strata - 1);
    for (size_t i = 1; i < strata; ++i) bounds[i - 1] = sample[i * sampled / strata];
    pfree(sample.data());
    return bounds;
  }

  void distribute(std::span<const Entry> bounds, std::span<Stratum> strata) const {
    TableScanDesc scan = table_beginscan(table_, GetActiveSnapshot(), 0, nullptr);
    while (table_scan_getnextslot(scan, ForwardScanDirection, slot_)) {
      CHECK_FOR_INTERRUPTS();
      const Entry entry = current();
      strata[std::upper_bound(bounds.begin(), bounds.end(), entry) - bounds.begin()].add(entry);
    }
    table_endscan(scan);
  }

  void close() const { ExecDropSingleTupleTableSlot(slot_); }

 private:
  Entry current() const {
    bool is_null = false;
    const Datum value = slot_getattr(slot_, column_, &is_null);
    return make_entry(type_, value, is_null, slot_->tts_tid);
  }

  Relation table_;
  AttrNumber column_;
  Type type_;
  TupleTableSlot* slot_;
};

}  // namespace

void sample_column(Relation table, AttrNumber column, Type type, SizeModel& model) {
  if (table->rd_tableam->scan_set_tidrange == nullptr) {
    ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                    errmsg("the access method of table \"%s\" cannot read single blocks",
                           RelationGetRelationName(table))));
  }
  const TableReader reader(table, column, type);
  const std::span<const Entry> bounds = reader.find_bounds();
  const std::span strata = allocate<Stratum>(bounds.size() + 1);
  const std::span room = allocate<Entry>(2 * kWindowLength * kWindows);
  const size_t share = room.size() / strata.size();
  for (size_t i = 0; i < strata.size(); ++i) {
    new (&strata[i]) Stratum(room.subspan(i * share, share));
  }
  reader.distribute(bounds, strata);
  reader.close();
  for (const Stratum& stratum : strata) stratum.report_to(model);
}

}  // namespace alix
