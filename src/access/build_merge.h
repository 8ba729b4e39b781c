// Sorted streams of entries, and merging them into one.
#pragma once

#include "codec/key.h"
#include "storage/server.h"

namespace alix {

// A stream hands over at most this many entries at a time.
inline constexpr size_t kWindowEntries = 2048;

// With this many streams, their windows and the merge's own buffer take 16 MB.
inline constexpr size_t kMaxMergedStreams = 256;

// Streams live in memory contexts, so they have no destructors.
class Stream {
 public:
  // The next entries, which last until the next call; none at the end.
  virtual std::span<const Entry> next() = 0;

 protected:
  ~Stream() = default;
};

class MemoryStream final : public Stream {
 public:
  explicit MemoryStream(std::span<const Entry> entries) : rest_(entries) {}

  std::span<const Entry> next() override {
    const std::span<const Entry> window = rest_.first(std::min(rest_.size(), kWindowEntries));
    rest_ = rest_.subspan(window.size());
    return window;
  }

 private:
  std::span<const Entry> rest_;
};

// Everything up to the least of the streams' windows' last entries is in view. That much is
// gathered and sorted as a whole, which vector instructions do faster than a heap could.
class MergedStream final : public Stream {
 public:
  // Takes a List of Stream pointers.
  explicit MergedStream(List* streams);

  std::span<const Entry> next() override;

 private:
  struct Input {
    Stream* stream;
    std::span<const Entry> window;
  };

  std::span<const Entry> gather();

  std::span<Input> inputs_;
  Entry* gathered_;
  MemoryStream ready_{{}};
};

}  // namespace alix
