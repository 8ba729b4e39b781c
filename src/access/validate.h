// The access method's amvalidate.
#pragma once

#include "storage/server.h"

namespace alix {

// alix orders values itself and never calls an operator, so an operator class is valid only if its
// family's members are those of the built-in btree family for its type.
bool validate_class(Oid operator_class);

}  // namespace alix
