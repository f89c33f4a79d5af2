#include "base/hash.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>

void eep_hash(const void *bytes, size_t size, char hex[65])
{
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    if (size) {
        sha256_update(&context, size, bytes);
    }
    sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(hex, sizeof digest, digest);
    hex[2 * sizeof digest] = '\0';
}
