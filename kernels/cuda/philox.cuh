// Philox4x32-10, the counter-based generator of Salmon, Moraes, Dror and Shaw (2011).
#pragma once
#include "types.cuh"

// Written as a product of `u64`, it costs an addition more.
inline u64 wide_product(u32 x, u32 y) {
    u64 product;
    asm("mul.wide.u32 %0, %1, %2;" : "=l"(product) : "r"(x), "r"(y));
    return product;
}

// The first two words of the block whose counter's upper half is zero.
inline u64 philox(u64 counter, u64 key) {
    u32 a = u32(counter), b = u32(counter >> 32), c = 0, d = 0;
    u32 key_low = u32(key), key_high = u32(key >> 32);
#pragma unroll
    for (int round = 0; round < 10; ++round) {
        const u64 first = wide_product(a, 0xD2511F53u), second = wide_product(c, 0xCD9E8D57u);
        a = u32(second >> 32) ^ b ^ key_low;
        b = u32(second);
        c = u32(first >> 32) ^ d ^ key_high;
        d = u32(first);
        key_low += 0x9E3779B9u;
        key_high += 0xBB67AE85u;
    }
    return u64(b) << 32 | a;
}
