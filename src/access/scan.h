// The access method's scan callbacks.
#pragma once

#include "storage/server.h"

namespace alix {

void set_scan_callbacks(IndexAmRoutine* routine);

}  // namespace alix
