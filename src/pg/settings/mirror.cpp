#include "pg/settings/mirror.h"

#include "core/words.h"
#include "pg/settings/json.h"
#include "pg/support/memory.h"
#include "pg/support/query.h"
#include "pg/support/subtransaction.h"
#include "pg/support/text.h"

namespace shortcode {
namespace {

constexpr std::string_view kMark = "shortcode space ";

// Returns the text that this space's comment starts with, so that other comments need not be
// parsed.
const char* opening_for(std::string_view name) {
  return psprintf("%s{%s:", kMark.data(), json_string_of(copy_of(name).data()));
}

// Word lists can make a comment long, so this detoasts only its start.
bool starts_with(Datum comment, std::string_view opening) {
  const auto size = static_cast<int32>(opening.size());
  return view_of(PointerGetDatum(PG_DETOAST_DATUM_SLICE(comment, 0, size))) == opening;
}

Settings read_settings(std::string_view json, Oid sequence) {
  Jsonb* whole = DatumGetJsonbP(call_type_input(JSONBOID, -1, json));
  std::optional<Settings> settings;
  if (JB_ROOT_IS_OBJECT(whole) && JB_ROOT_COUNT(whole) == 1) {
    for_each_member(&whole->root, [&](std::string_view name, const JsonbValue& value) {
      if (value.type != jbvBinary || !JsonContainerIsObject(value.val.binary.data)) return;
      settings = Settings::defaults(name);
      settings->set("blocked", text_array_of(blocked_in_1_1_0()));  // unless the mirror has one
      read_stored_json(value.val.binary.data, JsonForm::mirror, *settings);
      settings->set("sequence", ObjectIdGetDatum(sequence));
    });
  }
  if (!settings) {
    ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE),
            errmsg("a space's comment must hold its name and an object of settings"));
  }
  return *settings;
}

}  // namespace

void write_mirror(const Settings& settings) {
  CreateComments(settings.sequence(), RelationRelationId, 0,
                 psprintf("%s %s}", opening_for(view_of(settings["name"])),
                          json_text_of(settings, JsonForm::mirror)));
  CommandCounterIncrement();
}

std::optional<Mirror> mirror_on(Oid sequence) {
  const char* comment = GetComment(sequence, RelationRelationId, 0);
  if (comment == nullptr || !std::string_view(comment).starts_with(kMark)) return std::nullopt;
  return Mirror{sequence, comment + kMark.size()};
}

bool has_true_mirror(const Settings& settings) {
  const auto mirror = mirror_on(settings.sequence());
  bool is_true = false;
  if (!mirror) return is_true;
  // The texts cannot be compared as they stand, because each release writes its own settings.
  catch_error(is_fault_of_input, [&] {
    Settings mirrored = mirror->read();
    mirrored.set("table_names", settings.nullable("table_names"));
    is_true = mirrored.unknown_setting == nullptr && mirrored.agrees_on("name", settings) &&
              strcmp(json_text_of(mirrored, JsonForm::mirror),
                     json_text_of(settings, JsonForm::mirror)) == 0;
  });
  return is_true;
}

std::string_view Mirror::name() const {
  if (!json.starts_with("{\"")) return "";
  size_t end = 2;
  while (end < json.size() && json[end] != '"') end += json[end] == '\\' ? 2 : 1;
  Jsonb* quoted = DatumGetJsonbP(call_type_input(JSONBOID, -1, json.substr(1, end)));
  JsonbValue key;
  JsonbExtractScalar(&quoted->root, &key);
  return string_in(key);
}

Settings Mirror::read() const {
  return with_error_context(
      [&] { errcontext("the settings in the comment on sequence %s", get_rel_name(sequence)); },
      [&] { return read_settings(json, sequence); });
}

void for_each_mirror(std::optional<std::string_view> name, FunctionRef<void(const Mirror&)> visit) {
  const std::string_view opening = name ? opening_for(*name) : kMark;
  ScanKeyData users_objects;
  ScanKeyInit(&users_objects, Anum_pg_description_objoid, BTGreaterEqualStrategyNumber, F_OIDGE,
              ObjectIdGetDatum(FirstNormalObjectId));
  Relation comments = table_open(DescriptionRelationId, AccessShareLock);
  SysScanDesc scan =
      systable_beginscan(comments, DescriptionObjIndexId, true, nullptr, 1, &users_objects);
  List* found = NIL;
  while (HeapTuple row = systable_getnext(scan)) {
    CHECK_FOR_INTERRUPTS();
    const auto* about = reinterpret_cast<FormData_pg_description*>(GETSTRUCT(row));
    if (about->classoid != RelationRelationId || about->objsubid != 0) continue;
    bool is_null = false;
    const Datum comment =
        heap_getattr(row, Anum_pg_description_description, comments->rd_att, &is_null);
    if (!starts_with(comment, opening)) continue;
    const std::string_view json = view_of(comment).substr(kMark.size());
    found = lappend(found, &make<Mirror>(about->objoid, copy_of(json)));
  }
  systable_endscan(scan);
  table_close(comments, AccessShareLock);
  for (const Mirror* mirror : elements_of<Mirror>(found)) visit(*mirror);
}

}  // namespace shortcode
