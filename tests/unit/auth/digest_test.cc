#include <gtest/gtest.h>

#include "auth/digest_layer.h"
#include "auth/digest_md5.h"
#include "support/error_of.h"

namespace beehaul::test {
namespace {

// The exchange of RFC 2831, section 4.
constexpr std::string_view kChallenge =
    R"(realm="elwood.innosoft.com",nonce="OA6MG9tEQGm2hh",qop="auth",algorithm=md5-sess,)"
    "charset=utf-8";

std::unique_ptr<SaslClient> Chris(Protection level = Protection::kAuthentication) {
  return MakeDigestClient(
      {"chris", Secret("secret"), "imap/elwood.innosoft.com", {level}, "OA6MHXh6VqTrRk"});
}

TEST(DigestMd5, AnswersAsTheRfcDoes) {
  const auto client = Chris();
  EXPECT_NE(client->Step(kChallenge).find("response=d388dad90d4bbd760a152321f2143af7"),
            std::string::npos);
  EXPECT_FALSE(client->IsComplete());
  client->Step("rspauth=ea40f60335c427b5527b84dbabcdfffd");
  EXPECT_TRUE(client->IsComplete());
}

TEST(DigestMd5, RefusesAServerWithoutTheSecret) {
  for (const char* proof : {"rspauth=ea40f60335c427b5527b84dbabcdfffe", ""}) {
    const auto client = Chris();
    client->Step(kChallenge);
    EXPECT_EQ(ErrorOf([&] { client->Step(proof); }).code(), "sasl.failed");
    EXPECT_FALSE(client->IsComplete());
  }
}

TEST(DigestMd5, RefusesLessProtectionAndWeakCiphers) {
  EXPECT_EQ(ErrorOf([] { Chris(Protection::kIntegrity)->Step(kChallenge); }).code(),
            kProtectionMismatch);
  EXPECT_EQ(ErrorOf([] {
              Chris(Protection::kPrivacy)->Step(R"(nonce="n",qop="auth-conf",cipher="des,rc4-40")");
            }).code(),
            "sasl.no_common_cipher");
}

struct DigestLayers : testing::TestWithParam<DigestCipher> {
  static DigestLayer Layer(Cipher::Direction direction) {
    return {"sixteen byte key", "client-to-server", GetParam(), direction};
  }
  std::string Seal(std::string_view message) {
    Bytes token;
    sender.Seal(message, token);
    return std::string(View(token));
  }

  DigestLayer sender = Layer(Cipher::Direction::kEncrypt);
  DigestLayer receiver = Layer(Cipher::Direction::kDecrypt);
  Bytes received;
};

TEST_P(DigestLayers, CarryEveryLengthWithinTheStatedOverhead) {
  std::string sent;
  for (size_t length = 0; length < 40; ++length) {
    const std::string message(length, static_cast<char>(length));
    const std::string token = Seal(message);
    EXPECT_LE(token.size(), length + DigestLayer::kOverhead);
    receiver.Open(token, received);
    sent += message;
  }
  EXPECT_EQ(View(received), sent);
}

TEST_P(DigestLayers, NoticeAnyChangedOrMissingByteAndAReplay) {
  const std::string token = Seal("five rows of people");
  for (size_t at = 0; at < token.size(); ++at) {
    std::string changed = token;
    changed[at] ^= 1;
    EXPECT_THROW(Layer(Cipher::Direction::kDecrypt).Open(changed, received), Error) << at;
    EXPECT_THROW(Layer(Cipher::Direction::kDecrypt).Open(token.substr(at + 1), received), Error);
  }
  receiver.Open(token, received);
  EXPECT_THROW(receiver.Open(token, received), Error);
}

INSTANTIATE_TEST_SUITE_P(Ciphers, DigestLayers,
                         testing::Values(DigestCipher::kNone, DigestCipher::kTripleDes,
                                         DigestCipher::kRc4));

}  // namespace
}  // namespace beehaul::test
