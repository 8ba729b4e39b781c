// The switch that holds vector code to the processor family's baseline instructions.
#pragma once

namespace alix {

// Behind the setting alix.vector_dispatch. Code that picks instructions at run time obeys it.
inline bool vector_dispatch = true;

}  // namespace alix
