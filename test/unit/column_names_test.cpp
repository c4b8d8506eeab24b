#include "core/column_names.h"

#include <gtest/gtest.h>

#include <string>

namespace shortcode {
namespace {

std::string_view usual_name_of(std::string_view name) {
  const ColumnName* usual = find_usual_column_name(name);
  return usual == nullptr ? "none" : usual->name;
}

TEST(ColumnNames, EachNameFindsItsOwnEntry) {
  ASSERT_FALSE(usual_column_names().empty());
  for (const ColumnName& usual : usual_column_names()) {
    EXPECT_EQ(find_usual_column_name(usual.name), &usual) << usual.name;
    EXPECT_EQ(find_usual_column_name("is_" + std::string(usual.name)), &usual) << usual.name;
  }
}

TEST(ColumnNames, ExpiriesKeepTheirOrderOfPreference) {
  std::string names;
  for (const ColumnName& usual : usual_column_names()) {
    if (usual.meaning == Meaning::expiry) names.append(usual.name).append(" ");
  }
  EXPECT_EQ(names,
            "expires_at expire_at expires_on expires expiry expiry_date expiry_time expiration "
            "expiration_date date_expires expire_in valid_until valid_to ");
}

TEST(ColumnNames, IgnoreCaseSeparatorsAndALeadingIs) {
  for (const char* name : {"expiresAt", "EXPIRES_AT", "Expires At", "_expires__at_"})
    EXPECT_EQ(usual_name_of(name), "expires_at") << name;
  for (const char* name : {"isDeleted", "IS_DELETED", "_is_deleted", "Is Deleted"})
    EXPECT_EQ(usual_name_of(name), "deleted") << name;
}

TEST(ColumnNames, MatchOnlyWholeNames) {
  for (const char* name : {"", "_", "i", "is", "is_is_active", "inactive", "not_deleted",
                           "deleted_by", "password_expires_at", "starts_at", "ends_at", "actív"})
    EXPECT_EQ(usual_name_of(name), "none") << name;
}

}  // namespace
}  // namespace shortcode
