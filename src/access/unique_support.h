// Refuses unique indexes on servers that cannot work with them.
#pragma once

namespace alix {

// Where it is needed, installs a check on each new index. The build would be too late for it:
// CONCURRENTLY has committed the index by then, and even an invalid one breaks ON CONFLICT.
void guard_against_unique_indexes();

}  // namespace alix
