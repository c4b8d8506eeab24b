#include "core/numbering.h"

#include <gtest/gtest.h>

#include "support.h"

namespace shortcode {
namespace {

constexpr Blocks kOnlyNode{0, 1, 1'000'000};

std::string spelled(const Numbering& numbering, int64_t ticket) {
  CodeBuffer buffer;
  return std::string(numbering.spell(ticket, buffer).value_or("(none)"));
}

Blocks small_blocks(Dice& dice) {
  const int nodes = dice.between(1, 4);
  return {dice.between(0, nodes - 1), nodes, dice.between(1, 7)};
}

TEST(Blocks, NumbersAreDealtToNodesInTurn) {
  Dice dice;
  for (int i = 0; i < 200; ++i) {
    const Blocks blocks = small_blocks(dice);
    int64_t ticket = 0;
    for (int64_t number = 0; number < 200; ++number) {
      ASSERT_EQ(blocks.ticket_from(number), ticket);
      if (number / blocks.block_size % blocks.nodes == blocks.node) {
        ASSERT_EQ(blocks.number_at(ticket), number);
        ASSERT_EQ(blocks.ticket_of(number), ticket++);
      } else {
        ASSERT_EQ(blocks.ticket_of(number), std::nullopt);
      }
    }
  }
}

TEST(Blocks, NothingWrapsAtTheFarEnd) {
  const Blocks widest{INT32_MAX - 1, INT32_MAX, INT64_MAX};
  EXPECT_EQ(widest.number_at(0), std::nullopt);
  EXPECT_EQ(widest.number_at(INT64_MAX), std::nullopt);
  EXPECT_EQ(widest.ticket_of(UINT64_MAX), std::nullopt);
  EXPECT_EQ((Blocks{1, 4, 1}.number_at((int64_t{1} << 62U) - 1)), UINT64_MAX - 2);
  EXPECT_EQ((Blocks{1, 4, 1}.number_at(int64_t{1} << 62U)), std::nullopt);
  EXPECT_EQ(kOnlyNode.ticket_from(Uint128{1} << 64U), INT64_MAX);
  EXPECT_EQ(kOnlyNode.ticket_of(UINT64_MAX), std::nullopt);
}

TEST(Numbering, CounterCodesArePinned) {
  const Alphabet base62 = alphabet_named("base62");
  const Numbering second_node{base62, {1, 3, 1'000'000}, 1, 32, INT64_MAX};
  EXPECT_EQ(spelled(second_node, 0), "4c92");
  EXPECT_EQ(spelled(second_node, 998'205), "8nP7");
  EXPECT_EQ(second_node.ticket_of("8nP7"), 998'205);
  EXPECT_EQ(base62.decode(spelled(second_node, 1'000'000)), 4'000'000U);
}

TEST(Numbering, PadsGrowsAndRunsOut) {
  const Alphabet decimal = alphabet_of_size(10);
  const Numbering numbering{decimal, kOnlyNode, 3, 4, INT64_MAX};
  EXPECT_EQ(spelled(numbering, 0), "000");
  EXPECT_EQ(spelled(numbering, 999), "999");
  EXPECT_EQ(spelled(numbering, 9999), "9999");
  EXPECT_EQ(spelled(numbering, 10'000), "(none)");
  EXPECT_EQ(spelled({decimal, kOnlyNode, 1, 32, 41}, 41), "41");
  EXPECT_EQ(spelled({decimal, kOnlyNode, 1, 32, 41}, 42), "(none)");
  EXPECT_EQ(spelled({decimal, kOnlyNode, 1, 32, INT64_MAX}, INT64_MAX), "(none)");
  EXPECT_EQ(spelled({decimal, kOnlyNode, 255, 255, INT64_MAX}, 7), std::string(254, '0') + "7");
}

TEST(Numbering, KnowsOnlyCodesThatItWouldWrite) {
  const Alphabet hex = alphabet_of_size(16);
  const Numbering numbering{hex, {0, 2, 256}, 2, 3, INT64_MAX};
  EXPECT_EQ(numbering.ticket_of("0A"), 10);
  EXPECT_EQ(numbering.ticket_of("200"), 256);
  for (const std::string_view code : {"", "a", "00a", "100", "2000", "0g"}) {
    EXPECT_EQ(numbering.ticket_of(code), std::nullopt) << code;
  }
}

TEST(Numbering, JumpsLandWhereSteppingWould) {
  Dice dice;
  const Alphabet alphabet = alphabet_named("symbols:aBc");
  for (int i = 0; i < 300; ++i) {
    const Numbering numbering{alphabet, small_blocks(dice), dice.between(1, 6), 6, INT64_MAX};
    const std::string one = dice.text("abc", 1, 4);
    const std::string other = dice.text("abc", 2, 4);
    std::vector<std::string_view> words{one, other};
    const WordList blocked(words);

    std::optional<int64_t> next_clean;
    for (int64_t ticket = 730; ticket >= 0; --ticket) {
      const std::string code = lowered(spelled(numbering, ticket));
      if (code != "(none)" && code.find(one) == std::string::npos &&
          code.find(other) == std::string::npos) {
        next_clean = ticket;
      }
      ASSERT_EQ(numbering.first_unblocked(ticket, blocked), next_clean) << code;
    }
  }
}

TEST(Numbering, JumpsOverBillionsAndEndsWhenAllIsBlocked) {
  const Alphabet decimal = alphabet_of_size(10);
  std::vector<std::string_view> unlucky{"13"};
  EXPECT_EQ((Numbering{decimal, kOnlyNode, 1, 32, INT64_MAX}.first_unblocked(13'000'000'000'000,
                                                                             WordList(unlucky))),
            14'000'000'000'000);

  std::vector<std::string_view> padding{"00"};
  EXPECT_EQ(
      (Numbering{decimal, kOnlyNode, 32, 32, INT64_MAX}.first_unblocked(0, WordList(padding))),
      std::nullopt);

  const Alphabet binary = alphabet_of_size(2);
  std::vector<std::string_view> everything{"0", "1"};
  EXPECT_EQ(
      (Numbering{binary, kOnlyNode, 1, 255, INT64_MAX}.first_unblocked(0, WordList(everything))),
      std::nullopt);
}

}  // namespace
}  // namespace shortcode
