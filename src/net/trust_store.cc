#include "net/trust_store.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <openssl/provider.h>
#include <openssl/sha.h>

#include <array>
#include <cstdint>
#include <string>

#include "base/big_endian.h"
#include "beehaul/error.h"

namespace beehaul::net {
namespace {

constexpr std::string_view kJksMagic = "\xFE\xED\xFE\xED";

Error BadTrustStore(const std::string& why) {
  return Error(ErrorKind::kUsage, "tls.bad_trust_store", "cannot use the trust store: " + why)
      .Hint("give a PEM, PKCS#12 or JKS file of certificates, and its password if it has one");
}

Error DamagedTrustStore() { return BadTrustStore("it is damaged, or of an unknown format"); }

OpenSslHandle<BIO, BIO_free> MemoryBio(std::string_view bytes) {
  return OpenSslHandle<BIO, BIO_free>(
      BIO_new_mem_buf(bytes.data(), static_cast<int>(bytes.size())));
}

std::vector<Certificate> ParsePem(std::string_view bytes) {
  const auto input = MemoryBio(bytes);
  std::vector<Certificate> certificates;
  while (X509* certificate = PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr)) {
    certificates.emplace_back(certificate);
  }
  return certificates;
}

std::vector<Certificate> ParsePkcs12(std::string_view bytes, const Secret& password) {
  const OpenSslHandle<PKCS12, PKCS12_free> store(d2i_PKCS12_bio(MemoryBio(bytes).get(), nullptr));
  if (!store) throw DamagedTrustStore();
  // Java 8's keytool encrypts the certificates with RC2.
  [[maybe_unused]] static const auto* const legacy = OSSL_PROVIDER_try_load(nullptr, "legacy", 1);

  EVP_PKEY* key = nullptr;
  X509* own = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (PKCS12_parse(store.get(), password.Reveal().c_str(), &key, &own, &others) != 1) {
    throw BadTrustStore("the password is wrong or missing");
  }
  EVP_PKEY_free(key);
  std::vector<Certificate> certificates;
  if (own != nullptr) certificates.emplace_back(own);
  while (X509* other = sk_X509_pop(others)) certificates.emplace_back(other);
  sk_X509_free(others);
  return certificates;
}

// The format's own checksum: SHA-1 over the password in UTF-16, a fixed phrase, and the entries.
std::string JksChecksum(std::string_view entries, const Secret& password) {
  int length = 0;
  unsigned char* wide = OPENSSL_utf82uni(password.Reveal().c_str(), -1, nullptr, &length);
  if (wide == nullptr) throw BadTrustStore("the password is not UTF-8");
  std::string text(wide, wide + length - 2);  // without the terminator
  OPENSSL_free(wide);
  text.append("Mighty Aphrodite").append(entries);
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  EVP_Digest(text.data(), text.size(), digest.data(), nullptr, EVP_sha1(), nullptr);
  return {digest.begin(), digest.end()};
}

std::vector<Certificate> ParseJks(std::string_view bytes, const Secret& password) {
  constexpr uint32_t kPrivateKeyEntry = 1;
  BigEndianReader reader(bytes.substr(kJksMagic.size()), DamagedTrustStore);
  const bool names_certificate_types = reader.Number<uint32_t>() >= 2;

  std::vector<Certificate> certificates;
  for (auto entries = reader.Number<uint32_t>(); entries > 0; --entries) {
    const auto kind = reader.Number<uint32_t>();
    reader.Counted<uint16_t>();  // the alias
    reader.Number<int64_t>();    // when it was added
    uint32_t chain_length = 1;
    if (kind == kPrivateKeyEntry) {
      reader.Counted<uint32_t>();
      chain_length = reader.Number<uint32_t>();
    }
    for (uint32_t link = 0; link < chain_length; ++link) {
      if (names_certificate_types) reader.Counted<uint16_t>();
      Certificate certificate(d2i_X509_bio(MemoryBio(reader.Counted<uint32_t>()).get(), nullptr));
      if (!certificate) throw DamagedTrustStore();
      // Of a key's chain, Java trusts only the key's own certificate.
      if (link == 0) certificates.push_back(std::move(certificate));
    }
  }
  const std::string_view entries = bytes.substr(0, bytes.size() - reader.rest().size());
  if (!password.empty() && reader.rest() != JksChecksum(entries, password)) {
    throw BadTrustStore("the password is wrong, or the file was altered");
  }
  return certificates;
}

}  // namespace

std::vector<Certificate> ParseTrustStore(std::string_view bytes, const Secret& password) {
  std::vector<Certificate> certificates;
  if (bytes.starts_with(kJksMagic)) {
    certificates = ParseJks(bytes, password);
  } else if (bytes.find("-----BEGIN ") != std::string_view::npos) {
    certificates = ParsePem(bytes);
  } else {
    certificates = ParsePkcs12(bytes, password);
  }
  if (certificates.empty()) throw BadTrustStore("it holds no certificate");
  return certificates;
}

}  // namespace beehaul::net
