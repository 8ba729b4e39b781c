#include "access/validate.h"

#include "access/types.h"

extern "C" {
#include "access/nbtree.h"
#include "catalog/pg_am.h"
#include "catalog/pg_amop.h"
#include "commands/defrem.h"
#include "utils/builtins.h"
#include "utils/catcache.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
}

namespace alix {
namespace {

// Whether each operator of one family, and its comparison function, is in the other as well.
bool is_within(Oid family, Oid other) {
  CatCList* members = SearchSysCacheList1(AMOPSTRATEGY, ObjectIdGetDatum(family));
  bool is_within = true;
  for (int i = 0; i < members->n_members; ++i) {
    const auto* member = reinterpret_cast<Form_pg_amop>(GETSTRUCT(&members->members[i]->tuple));
    const Oid left = member->amoplefttype;
    const Oid right = member->amoprighttype;
    if (get_opfamily_member(other, left, right, member->amopstrategy) == member->amopopr &&
        get_opfamily_proc(other, left, right, BTORDER_PROC) ==
            get_opfamily_proc(family, left, right, BTORDER_PROC)) {
      continue;
    }
    ereport(INFO,
            (errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
             errmsg("the operator family differs from btree's in strategy %d for types %s and %s",
                    member->amopstrategy, format_type_be(left), format_type_be(right))));
    is_within = false;
  }
  ReleaseCatCacheList(members);
  return is_within;
}

}  // namespace

bool validate_class(Oid operator_class) {
  const Oid type = get_opclass_input_type(operator_class);
  if (!find_type(type)) {
    ereport(INFO, (errcode(ERRCODE_INVALID_OBJECT_DEFINITION),
                   errmsg("alix does not support type %s", format_type_be(type))));
    return false;
  }
  const Oid ours = get_opclass_family(operator_class);
  const Oid btrees = get_opclass_family(GetDefaultOpClass(type, BTREE_AM_OID));
  return is_within(ours, btrees) && is_within(btrees, ours);
}

}  // namespace alix
