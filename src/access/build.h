// The access method's build callbacks.
#pragma once

#include "storage/server.h"

namespace alix {

IndexBuildResult* build(Relation heap, Relation index, IndexInfo* info);
void build_empty(Relation index);
char* build_phase_name(int64 phase);

}  // namespace alix
