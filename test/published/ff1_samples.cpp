// The FF1 samples that NIST publishes with SP 800-38G.
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "core/crypto.h"
#include "support.h"

namespace shortcode {
namespace {

TEST(Ff1, PassesAllNineNistSamples) {
  const char* folder = std::getenv("SHORTCODE_TEST_DATA");
  ASSERT_NE(folder, nullptr) << "SHORTCODE_TEST_DATA must name the folder of test data";
  std::ifstream file(std::string(folder) + "/ff1-nist-samples.json");
  ASSERT_TRUE(file.is_open()) << "no ff1-nist-samples.json in " << folder;

  const nlohmann::json samples = nlohmann::json::parse(file).at("vectors");
  ASSERT_EQ(samples.size(), 9U);
  for (const nlohmann::json& sample : samples) {
    SCOPED_TRACE(sample.dump());
    const auto text = [&](const char* name) { return sample.at(name).get<std::string>(); };
    const Alphabet alphabet = alphabet_of_size(sample.at("radix").get<int>());
    const auto key = from_hex(text("key_hex"));
    const auto tweak = from_hex(text("tweak_hex"));
    std::string code = text("plaintext");
    ASSERT_TRUE(ff1::encrypt(key, tweak, alphabet, code));
    EXPECT_EQ(code, text("ciphertext"));
    ASSERT_TRUE(ff1::decrypt(key, tweak, alphabet, code));
    EXPECT_EQ(code, text("plaintext"));
  }
}

}  // namespace
}  // namespace shortcode
