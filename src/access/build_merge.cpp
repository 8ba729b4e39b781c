#include "access/build_merge.h"

#include "access/sorting.h"

namespace alix {

MergedStream::MergedStream(List* streams)
    : inputs_(static_cast<Input*>(palloc(sizeof(Input) * list_length(streams))),
              list_length(streams)),
      gathered_(allocate_sortable(CurrentMemoryContext, inputs_.size() * kWindowEntries)) {
  for (size_t i = 0; i < inputs_.size(); ++i) {
    new (&inputs_[i]) Input{static_cast<Stream*>(list_nth(streams, static_cast<int>(i))), {}};
  }
}

std::span<const Entry> MergedStream::gather() {
  CHECK_FOR_INTERRUPTS();
  for (size_t i = inputs_.size(); i-- > 0;) {
    if (inputs_[i].window.empty()) inputs_[i].window = inputs_[i].stream->next();
    if (!inputs_[i].window.empty()) continue;
    inputs_[i] = inputs_.back();
    inputs_ = inputs_.first(inputs_.size() - 1);
  }
  if (inputs_.empty()) return {};

  Input& least = *std::ranges::min_element(inputs_, {},
                                           [](const Input& input) { return input.window.back(); });
  const Entry bound = least.window.back();
  const std::span<const Entry> whole = std::exchange(least.window, {});
  Entry* end = gathered_;
  for (Input& input : inputs_) {
    const auto in_view = std::upper_bound(input.window.begin(), input.window.end(), bound);
    end = std::copy(input.window.begin(), in_view, end);
    input.window = {in_view, input.window.end()};
  }
  if (end == gathered_) return whole;
  const std::span<Entry> entries(gathered_, std::copy(whole.begin(), whole.end(), end));
  sort_entries(entries);
  return entries;
}

std::span<const Entry> MergedStream::next() {
  const std::span<const Entry> window = ready_.next();
  if (!window.empty()) return window;
  ready_ = MemoryStream(gather());
  return ready_.next();
}

}  // namespace alix
