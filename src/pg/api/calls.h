// The arguments and results of SQL functions.
#pragma once

#include "pg/space/cache.h"
#include "pg/space/stored.h"
#include "pg/support/input.h"

namespace shortcode {

inline Datum required_argument(FunctionCallInfo fcinfo, int position, const char* name) {
  if (PG_ARGISNULL(position)) {
    ereport(ERROR, errcode(ERRCODE_NULL_VALUE_NOT_ALLOWED), errmsg("%s must not be null", name));
  }
  return PG_GETARG_DATUM(position);
}

inline std::string_view required_text(FunctionCallInfo fcinfo, int position, const char* name) {
  return view_of(required_argument(fcinfo, position, name));
}

template <size_t kColumns>
auto split_nulls(const std::array<NullableDatum, kColumns>& row) {
  std::pair<std::array<Datum, kColumns>, std::array<bool, kColumns>> split;
  std::ranges::transform(row, split.first.begin(), &NullableDatum::value);
  std::ranges::transform(row, split.second.begin(), &NullableDatum::isnull);
  return split;
}

// The rows of a set-returning function. Past work_mem they spill to disk.
class ResultRows {
 public:
  explicit ResultRows(FunctionCallInfo fcinfo)
      : result_(reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)) {
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    scratch_ =
        AllocSetContextCreate(CurrentMemoryContext, "shortcode result", ALLOCSET_SMALL_SIZES);
  }

  template <size_t kColumns>
  void add(const std::array<NullableDatum, kColumns>& row) const {
    auto [values, nulls] = split_nulls(row);
    tuplestore_putvalues(result_->setResult, result_->setDesc, values.data(), nulls.data());
  }

  // Whatever `make_row` allocates is freed once the row has been added.
  template <typename MakeRow>
  void add_from(MakeRow make_row) const {
    CHECK_FOR_INTERRUPTS();
    add(in_context(scratch_, make_row));
    MemoryContextReset(scratch_);
  }

  // `value_of` gives each column's value from its name.
  template <typename ValueOf>
  void add_by_name(ValueOf value_of) const {
    TupleDesc columns = result_->setDesc;
    const auto values = allocate<Datum>(columns->natts);
    const auto nulls = allocate<bool>(columns->natts);
    for (int i = 0; i < columns->natts; ++i) {
      const NullableDatum value = value_of(NameStr(TupleDescAttr(columns, i)->attname));
      values[i] = value.value;
      nulls[i] = value.isnull;
    }
    tuplestore_putvalues(result_->setResult, columns, values.data(), nulls.data());
  }

 private:
  ReturnSetInfo* result_;
  MemoryContext scratch_;
};

// The one row of a function with OUT parameters.
template <size_t kColumns>
Datum result_row(FunctionCallInfo fcinfo, const std::array<NullableDatum, kColumns>& row) {
  // In a FROM clause the executor has the row type at hand. Reading it from the catalog again
  // would take a tenth of a lookup's instructions.
  const auto* caller = reinterpret_cast<const ReturnSetInfo*>(fcinfo->resultinfo);
  TupleDesc columns = caller != nullptr ? caller->expectedDesc : nullptr;
  if (columns == nullptr) get_call_result_type(fcinfo, nullptr, &columns);
  auto [values, nulls] = split_nulls(row);
  return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(columns), values.data(), nulls.data()));
}

// The same, with no NULLs.
template <size_t kColumns>
Datum result_row(FunctionCallInfo fcinfo, const std::array<Datum, kColumns>& values) {
  std::array<NullableDatum, kColumns> row;
  std::ranges::transform(values, row.begin(), present);
  return result_row(fcinfo, row);
}

// Adds the space's row of the view shortcode.status.
void add_status(const ResultRows& rows, const StoredSpace& stored);

}  // namespace shortcode
