#include "core/cells.h"

#include <gtest/gtest.h>

#include <string>

namespace shortcode::exports {
namespace {

std::string decoded(std::string_view text) {
  std::string buffer(text.size(), '\0');
  return std::string(percent_decode(text, buffer));
}

TEST(Cells, OnlyAHostNameMakesAHostAndPath) {
  for (const char* cell : {"sho.rt/a", "Go.Example:8080/", "localhost/a", "192.0.2.1/a",
                           "bücher.example/a", "a.xn--p1ai/b"}) {
    EXPECT_EQ(form_of(cell), Form::host_and_path) << cell;
  }
  for (const char* cell : {"v1.2/notes", "blog/faq", "1.2.3/a", "a.b/c", ".well/known", "a./b",
                           "sho.rt", "me@a.example/b", "mailto:a/b", "a_b.example/c"}) {
    EXPECT_EQ(form_of(cell), Form::bare) << cell;
  }
}

TEST(Cells, CodesAreCutFromShortUrls) {
  for (const char* cell : {"https://sho.rt/a/b.c", "sho.rt/a/b.c", "http://sho.rt/a/b.c?x=1#y",
                           "//sho.rt/a/b.c", "https://me@sho.rt:8443/a/b.c", "sho.rt:80/a/b.c"}) {
    const ShortLink link = cut_code(cell, Quirk::none, true);
    EXPECT_EQ(link.host, "sho.rt") << cell;
    EXPECT_EQ(link.code, "a/b.c") << cell;
    EXPECT_TRUE(link.is_escaped);
  }
  for (const char* cell : {"https://sho.rt", "sho.rt/", "sho.rt", ""}) {
    EXPECT_EQ(cut_code(cell, Quirk::none, true).code, "") << cell;
  }
  EXPECT_EQ(cut_code("sho.rt/a", Quirk::none, false).code, "sho.rt/a");
  EXPECT_EQ(cut_code("https://sho.rt/a", Quirk::none, false).code, "a");
}

TEST(Cells, OnlyAQuirkDropsAClosingSlash) {
  EXPECT_EQ(cut_code("/faq/", Quirk::closing_slash, false).code, "faq");
  EXPECT_EQ(cut_code("faq/", Quirk::closing_slash, false).code, "faq/");
  EXPECT_EQ(cut_code("/", Quirk::closing_slash, false).code, "");
  EXPECT_EQ(cut_code("/faq/", Quirk::none, false).code, "faq/");
}

TEST(Cells, PercentEscapesAreDecodedOnce) {
  EXPECT_EQ(decoded("caf%C3%a9"), "café");
  EXPECT_EQ(decoded("%2541"), "%41");
  for (const char* kept : {"100%", "%4", "%zz", "%4z", "%-1", "a+b"})
    EXPECT_EQ(decoded(kept), kept);
}

TEST(Cells, DebrisIsToldFromCodes) {
  for (const char* cell : {"2.22E+08", "2,22E+08", "1E+05", "1.5e-07", "1E-05", "NULL", "\\N",
                           "#N/A", "Err:502", "/p?id=5", "p#top"}) {
    EXPECT_NE(why_no_code(cell), nullptr) << cell;
  }
  for (const char* cell :
       {"2223e5", "1e-05", "v1.2", "1.E+08", "2.22E+08x", "12", "", "/NULL", "c#"}) {
    EXPECT_EQ(why_no_code(cell), nullptr) << cell;
  }
}

}  // namespace
}  // namespace shortcode::exports
