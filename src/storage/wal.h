// Every change to a page goes through here, and is logged as one generic WAL record.
#pragma once

#include <initializer_list>

#include "storage/buffers.h"

namespace alix {

// New contents for an exclusively locked node.
struct Replacement {
  const Node& node;
  Page& contents;
};

// Replaces up to three pages atomically, and advances their revisions. The locks stay held.
void replace_pages(Relation index, std::initializer_list<Replacement> replacements);

// The same for one page of an unlogged index's init fork, which is always logged.
void replace_init_page(const Replacement& replacement);

// Adds an entry to the tail of an exclusively locked leaf, which has room.
void append_entry(Relation index, const Node& leaf, Entry entry);

// Marks sorted entries of an exclusively locked leaf.
void mark_leaf(Relation index, const Node& leaf, std::span<const Entry> entries, Marks mark);

// Makes standbys wait for, or cancel, queries that could see rows deleted by transactions up to
// horizon. It comes before the record that drops those rows' entries.
void log_conflict_horizon(Relation index, Relation heap, TransactionId horizon);

}  // namespace alix
