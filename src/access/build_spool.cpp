#include "access/build_spool.h"

#include "access/sorting.h"

extern "C" {
#include "commands/tablespace.h"
}

namespace alix {
namespace {

// A chunk is sorted without a check for interrupts, so it must take well under a second.
constexpr size_t kMaxChunkEntries = size_t{1} << 21;
constexpr size_t kMinChunkEntries = size_t{1} << 15;
constexpr int kMaxChunks = kMaxMergedStreams;

constexpr size_t kBlockEntries = BLCKSZ / sizeof(Entry);
static_assert(kWindowEntries % kBlockEntries == 0);

void seek(BufFile* file, int64 block) {
  if (BufFileSeekBlock(file, block) != 0) {
    ereport(ERROR, (errcode_for_file_access(),
                    errmsg("could not seek to block " INT64_FORMAT " of temporary file", block)));
  }
}

// A sorted run in the temporary file, from the start of a block.
class FileStream final : public Stream {
 public:
  FileStream(BufFile* file, int64 block, uint64_t entries)
      : file_(file), block_(block), left_(entries) {}

  std::span<const Entry> next() override {
    const size_t count = std::min<uint64_t>(left_, kWindowEntries);
    if (count == 0) {
      if (window_ != nullptr) pfree(std::exchange(window_, nullptr));
      return {};
    }
    if (window_ == nullptr) window_ = static_cast<Entry*>(palloc(kWindowEntries * sizeof(Entry)));
    seek(file_, block_);
    if (BufFileRead(file_, window_, count * sizeof(Entry)) != count * sizeof(Entry)) {
      ereport(ERROR, (errcode(ERRCODE_IO_ERROR), errmsg("unexpected end of temporary file")));
    }
    block_ += kWindowEntries / kBlockEntries;
    left_ -= count;
    return {window_, count};
  }

 private:
  BufFile* file_;
  int64 block_;
  uint64_t left_;
  Entry* window_ = nullptr;
};

}  // namespace

Spool::Spool(size_t budget_bytes, size_t expected_entries) : context_(CurrentMemoryContext) {
  const size_t budget = std::max(budget_bytes / sizeof(Entry), kMinChunkEntries);
  const size_t chunks = (budget + kMaxChunkEntries - 1) / kMaxChunkEntries;
  chunk_entries_ = std::min(budget / chunks, std::max(expected_entries, kMinChunkEntries));
  max_chunks_ = static_cast<int>(std::min<size_t>(budget / chunk_entries_, kMaxChunks));
}

// Appends a run to the file. The stream may be reading from that same file.
void Spool::spill(Stream& stream) {
  if (file_ == nullptr) {
    PrepareTempTablespaces();
    file_ = BufFileCreateTemp(false);
  }
  const int64 first_block = file_blocks_;
  uint64_t entries = 0;
  std::array<Entry, kWindowEntries> buffer{};
  size_t buffered = 0;
  const auto flush = [&] {
    CHECK_FOR_INTERRUPTS();
    seek(file_, file_blocks_);
    BufFileWrite(file_, buffer.data(), sizeof buffer);
    file_blocks_ += kWindowEntries / kBlockEntries;
    entries += std::exchange(buffered, 0);
  };
  for (std::span<const Entry> window; !window.empty() || !(window = stream.next()).empty();) {
    const size_t count = std::min(window.size(), buffer.size() - buffered);
    std::copy_n(window.begin(), count, buffer.begin() + buffered);
    window = window.subspan(count);
    buffered += count;
    if (buffered == buffer.size()) flush();
  }
  if (buffered > 0) flush();
  on_disk_ = lappend(on_disk_, static_cast<Stream*>(make<FileStream>(file_, first_block, entries)));
}

void Spool::end_chunk() {
  if (next_ == chunk_) return;
  const std::span<Entry> entries(chunk_, next_);
  sort_entries(entries);
  CHECK_FOR_INTERRUPTS();
  in_memory_ = lappend(in_memory_, static_cast<Stream*>(make<MemoryStream>(entries)));
}

void Spool::start_chunk() {
  MemoryContext caller = MemoryContextSwitchTo(context_);
  end_chunk();
  if (list_length(in_memory_) == max_chunks_) {
    for (int i = 0; i < max_chunks_; ++i) spill(*static_cast<Stream*>(list_nth(in_memory_, i)));
    list_free_deep(std::exchange(in_memory_, NIL));
  }
  if (list_length(in_memory_) == list_length(chunks_)) {
    chunks_ = lappend(chunks_, allocate_sortable(context_, chunk_entries_));
  }
  chunk_ = next_ = static_cast<Entry*>(list_nth(chunks_, list_length(in_memory_)));
  chunk_end_ = chunk_ + chunk_entries_;
  MemoryContextSwitchTo(caller);
}

List* Spool::finish() {
  end_chunk();
  on_disk_ = list_concat(on_disk_, in_memory_);
  // Where there are too many runs, merge the oldest into one.
  constexpr int kMaxStreams = kMaxMergedStreams;
  while (list_length(on_disk_) > kMaxStreams) {
    const int count = std::min(kMaxStreams, list_length(on_disk_) - kMaxStreams + 1);
    MemoryContext pass = AllocSetContextCreate(context_, "alix merge pass", ALLOCSET_DEFAULT_SIZES);
    MemoryContext caller = MemoryContextSwitchTo(pass);
    MergedStream merged(list_truncate(list_copy(on_disk_), count));
    MemoryContextSwitchTo(caller);
    spill(merged);
    MemoryContextDelete(pass);
    on_disk_ = list_delete_first_n(on_disk_, count);
  }
  return on_disk_;
}

void Spool::close() {
  if (file_ != nullptr) BufFileClose(std::exchange(file_, nullptr));
}

}  // namespace alix
