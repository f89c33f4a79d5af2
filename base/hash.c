#include "base/hash.h"

#include <nettle/base16.h>
#include <nettle/version.h>

void eep_hash_finish(struct sha256_ctx *context, char hex[65])
{
    uint8_t digest[SHA256_DIGEST_SIZE];
#if NETTLE_VERSION_MAJOR >= 4
    sha256_digest(context, digest);
#else
    sha256_digest(context, sizeof digest, digest);
#endif
    base16_encode_update(hex, sizeof digest, digest);
    hex[2 * sizeof digest] = '\0';
}

void eep_hash(const void *bytes, size_t size, char hex[65])
{
    struct sha256_ctx context;
    sha256_init(&context);
    if (size) {
        sha256_update(&context, size, bytes);
    }
    eep_hash_finish(&context, hex);
}
