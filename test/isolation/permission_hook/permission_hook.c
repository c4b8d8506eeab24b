/*
 * Stands for an auditing or security module. For each table that ExecutorCheckPerms_hook is asked
 * about, it sends the notice "table|right|columns". It refuses the right that the setting
 * permission_hook.refuse names.
 */
#include <postgres.h>

#include <access/sysattr.h>
#include <executor/executor.h>
#include <fmgr.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>

PG_MODULE_MAGIC;

PGDLLEXPORT void _PG_init(void);

static void report(Oid table, const char* right, const Bitmapset* columns) {
  const char* refused = GetConfigOption("permission_hook.refuse", true, false);
  StringInfoData names;
  initStringInfo(&names);
  for (int bit = -1; (bit = bms_next_member(columns, bit)) >= 0;) {
    const char* name = get_attname(table, bit + FirstLowInvalidHeapAttributeNumber, true);
    appendStringInfo(&names, " %s", name ? name : "*");
  }
  ereport(NOTICE, errcode(MAKE_SQLSTATE('H', 'O', 'O', 'K', '0')),
          errmsg("%s|%s|%s", get_rel_name(table), right, names.data));
  if (refused && strcmp(refused, right) == 0) {
    ereport(ERROR, errcode(ERRCODE_INSUFFICIENT_PRIVILEGE), errmsg("the hook refuses %s", right));
  }
}

#if PG_VERSION_NUM < 160000
typedef RangeTblEntry Request;
static bool check(List* requests, bool may_raise) {
#else
typedef RTEPermissionInfo Request;
static bool check(List* range_table, List* requests, bool may_raise) {
#endif
  for (int i = 0; i < list_length(requests); ++i) {
    const Request* request = list_nth(requests, i);
    if (request->requiredPerms & ACL_INSERT) {
      report(request->relid, "INSERT", request->insertedCols);
    }
    if (request->requiredPerms & ACL_SELECT) {
      report(request->relid, "SELECT", request->selectedCols);
    }
  }
  return true;
}

void _PG_init(void) {
  ExecutorCheckPerms_hook = check;
}
