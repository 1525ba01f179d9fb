beehaul_library(gssapi HEADER gssapi/gssapi_krb5.h LIBRARY gssapi_krb5 gssapi64)
beehaul_library(krb5 HEADER krb5.h LIBRARY krb5 krb5_64)
beehaul_library(crypto HEADER openssl/evp.h LIBRARY crypto libcrypto)
beehaul_library(protozero HEADER protozero/pbf_reader.hpp)
beehaul_room(USES base
             LINKS third_party::gssapi third_party::krb5 third_party::crypto third_party::protozero)
