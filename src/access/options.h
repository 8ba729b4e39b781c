// An index's storage parameters, and the extension's settings.
#pragma once

#include "access/types.h"
#include "node/page.h"

namespace alix {

void register_options();

// The access method's amoptions.
bytea* parse_options(Datum options, bool validate);

// How the index's nodes are written under its current parameters.
NodePolicy policy_of(Relation index);

// Raises invalid_parameter_value unless the weights are finite, non-negative and not all zero.
void require_valid(const Weights& weights);

}  // namespace alix
