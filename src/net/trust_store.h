#pragma once

#include <openssl/x509.h>

#include <string_view>
#include <vector>

#include "beehaul/secret.h"
#include "net/openssl_handle.h"

namespace beehaul::net {

using Certificate = OpenSslHandle<X509, X509_free>;

// The certificates of a PEM, PKCS#12 or JKS file: at least one, or a usage Error. As in Java, a JKS
// file can be read without its password, and is checked against one that is given.
std::vector<Certificate> ParseTrustStore(std::string_view bytes, const Secret& password);

}  // namespace beehaul::net
