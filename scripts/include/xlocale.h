// conda-forge's PostgreSQL 18 includes this header, which glibc has folded into locale.h.
#include <locale.h>
