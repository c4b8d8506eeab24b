#include "core/format.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

using FormatKind = FormatFault::Kind;

Format format_of(std::string_view picture, std::string_view alphabet = "crockford") {
  return std::get<Format>(Format::parse(picture, alphabet_named(alphabet)));
}

FormatKind format_fault_of(std::string_view picture, std::string_view alphabet = "crockford") {
  return std::get<FormatFault>(Format::parse(picture, alphabet_named(alphabet))).kind;
}

std::string written(const Format& format, std::string symbols) {
  symbols.resize(format.size_for(static_cast<int>(symbols.size())));
  format.arrange(symbols);
  return symbols;
}

std::string reading(const Format& format, std::string_view typed) {
  CodeBuffer buffer;
  return std::string(format.read(typed, Encoding::utf8, buffer).value_or("none"));
}

TEST(Format, GoldenCodes) {
  EXPECT_EQ(written(format_of("SUMMER-####-###?"), "K7MQ2X0"), "SUMMER-K7MQ-2X0T");
  EXPECT_EQ(written(format_of("inv_*", "unambiguous"), "k7mq2x"), "inv_k7mq2x");
  EXPECT_EQ(written(format_of("*?", "unambiguous"), "k7mq2x"), "k7mq2xy");
  EXPECT_EQ(written(format_of("##-*-#?-EU"), "K7MQ2X0"), "K7-MQ2X-0T-EU");
  EXPECT_EQ(written(format_of("##-*-#"), "K7M"), "K7--M");
  EXPECT_EQ(written(format_of("*"), "K7M"), "K7M");
}

TEST(Format, NamesWhatIsWrongWithAPicture) {
  EXPECT_EQ(format_fault_of(""), FormatKind::no_symbols);
  EXPECT_EQ(format_fault_of("SALE?"), FormatKind::no_symbols);
  EXPECT_EQ(format_fault_of("## ##"), FormatKind::bad_character);
  EXPECT_EQ(format_fault_of("*-*"), FormatKind::repeated_mark);
  EXPECT_EQ(format_fault_of("##??"), FormatKind::repeated_mark);
  EXPECT_EQ(format_fault_of("##?#"), FormatKind::symbol_after_check);
  EXPECT_EQ(format_fault_of("?*"), FormatKind::symbol_after_check);
  EXPECT_EQ(format_fault_of(std::string(256, '#')), FormatKind::too_long);
  EXPECT_EQ(format_fault_of("####", "symbols:ab_"), FormatKind::separator_in_alphabet);
}

TEST(Format, ReadsACodeAsPeopleTypeIt) {
  const Format coupon = format_of("SOLO-####-###?");
  for (const char* typed :
       {"SOLO-K7MQ-2X0T", "solo k7mq 2xot", "K7MQ2X0T", "k7-mq2-x0t", "SOLOK7MQ2X0T",
        "S010-K7MQ-2X0T", "SOLO\u2013K7MQ\u20142X0T\u00a0", "\tK7MQ\u2011 2X0T\r\n", "K7MQ_2X0T"}) {
    EXPECT_EQ(reading(coupon, typed), "SOLO-K7MQ-2X0T") << typed;
  }
  for (const char* typed : {"", "%", "SOLO", "SOLO-K7MQ-2X0", "SOLO-K7MQ-2X0TT", "SALE-K7MQ-2X0T",
                            "LO-K7MQ-2X0T", "K7MQ2X0U", "K7QM2X0T", "K7MQ.2X0T"}) {
    EXPECT_EQ(reading(coupon, typed), "none") << typed;
  }
}

TEST(Format, ForgivesALookAlikeOnlyIfOneSymbolIsMeant) {
  EXPECT_EQ(reading(format_of("*"), "oOiIlL"), "001111");
  EXPECT_EQ(reading(format_of("*", "unambiguous"), "K7M12X"), "k7mi2x");
  EXPECT_EQ(reading(format_of("*", "unambiguous"), "k0"), "none");
  EXPECT_EQ(reading(format_of("*", "base36"), "0o1il"), "0o1il");
  EXPECT_EQ(reading(format_of("*", "symbols:ail"), "a1"), "none");
}

TEST(Format, HeedsCaseOnlyAmongSymbolsThatHaveBoth) {
  EXPECT_EQ(reading(format_of("key_###", "base62"), "KEY aBc"), "key_aBc");
}

TEST(Format, NeedsThePrefixOfACodeThatGrows) {
  const Format invite = format_of("inv_*", "unambiguous");
  EXPECT_EQ(reading(invite, "INV K7MQ2X"), "inv_k7mq2x");
  EXPECT_EQ(reading(invite, "k7mq2x"), "none");
  EXPECT_EQ(reading(invite, "inv_"), "none");
}

TEST(Format, ReadsNothingLongerThanACode) {
  EXPECT_EQ(reading(format_of("*"), std::string(255, 'A')), std::string(255, 'A'));
  EXPECT_EQ(reading(format_of("*"), std::string(256, 'A')), "none");
  EXPECT_EQ(reading(format_of("A-*"), std::string(255, 'A')), "none");
  EXPECT_EQ(reading(format_of("*"), "A" + std::string(10'000, '-')), "none");
}

TEST(Format, ReadsTheDigitsAndLettersOfOtherKeyboards) {
  const Format any = format_of("*", "base62");
  EXPECT_EQ(reading(any, "\uff10\uff19\uff21\uff3a\uff41\uff5a"), "09AZaz");
  EXPECT_EQ(reading(any, "\u0660\u0669\u06f0\u06f9"), "0909");
  for (const char* neighbour : {"\uff0f", "\uff1a", "\uff20", "\uff3b", "\uff40", "\uff5b",
                                "\u065f", "\u066a", "\u06ef", "\u06fa", "\xef\xbc"}) {
    EXPECT_EQ(reading(any, neighbour), "none") << neighbour;
  }
}

TEST(Format, TakesAllBeforeTheSymbolsForThePrefix) {
  const Format coupon = format_of("{Sales campaign}-####-###?");
  EXPECT_EQ(coupon.column(), "Sales campaign");
  EXPECT_EQ(reading(coupon, "solo 2 k7mq 2xot"), "SOLO2-K7MQ-2X0T");
  EXPECT_EQ(reading(coupon, std::string(32, 'A') + "K7MQ2X0T"),
            std::string(32, 'A') + "-K7MQ-2X0T");
  EXPECT_EQ(reading(coupon, std::string(33, 'A') + "K7MQ2X0T"), "none");
  EXPECT_EQ(reading(coupon, "K7MQ2X0T"), "none");
  EXPECT_EQ(reading(format_of("{c}X##"), "eux7q"), "EUX7Q");
  EXPECT_EQ(reading(format_of("{c}X##"), "7q"), "none");
  for (const char* picture : {"{}##", "{c##", "A{c}##", "{a}{b}##"})
    EXPECT_EQ(format_fault_of(picture), FormatKind::bad_column) << picture;
  EXPECT_EQ(format_fault_of("{c}*"), FormatKind::column_with_star);
  EXPECT_EQ(format_fault_of("{c}" + std::string(224, '#')), FormatKind::too_long);
}

TEST(Format, ReadsBackWhatItWrites) {
  Dice dice;
  const Alphabet alphabet = alphabet_named("crockford");
  for (int i = 0; i < 5000; ++i) {
    const std::string picture = dice.text("Sa0-_", 0, 4) + "#" + dice.text("##-x", 0, 5) +
                                dice.text("*", 0, 1) + dice.text("#-", 0, 3) +
                                dice.text("?", 0, 1) + dice.text("Z-", 0, 2);
    const Format format = format_of(picture);
    const int length = format.least_length() + (format.grows() ? dice.between(0, 5) : 0);
    const std::string symbols = dice.text(alphabet.symbols(), length, length);
    const std::string code = written(format, symbols);
    CodeBuffer buffer;
    ASSERT_EQ(format.symbols_in(code, buffer).substr(0, length), symbols) << picture;
    ASSERT_EQ(reading(format, code), code) << picture;
    ASSERT_EQ(reading(format, " " + lowered(code) + "-"), code) << picture;
  }
}

}  // namespace
}  // namespace shortcode
