// Prefix scans across the threads of a block. The order of operations depends only on the size of a
// team.
#pragma once
#include "arithmetic.cuh"
#include "span.cuh"

// The `value` of another lane of the warp, all of whose lanes call this.
template <typename T>
__forceinline__ T shuffle(const T& value, int lane) {
    auto words = bit_cast<Lanes<u32, sizeof(T) / 4>>(value);
    UNROLL for (u32& word : words.values)
        word = __shfl_sync(~0u, word, lane);
    return bit_cast<T>(words);
}

// The default scan operator. An operator combines `earlier` with `later`, which covers a given
// number of consecutive members.
struct Plus {
    template <typename T>
    T operator()(T earlier, T later, int) const {
        return earlier + later;
    }
};

template <typename T>
struct Prefix {
    T before, all;
};

// A block is cut into teams of 2^size_bits threads. If they are INTERLEAVED, the members of each
// are 2^spacing_bits threads apart, which is at most a warp.
template <bool INTERLEAVED>
struct ScanTeam {
    int size, spacing_bits, member, number;
    int turn = 0;

    explicit ScanTeam(int size_bits, int spacing_bits = 0)
        : size(1 << size_bits), spacing_bits(INTERLEAVED ? spacing_bits : 0) {
        const int thread = threadIdx.x, bits = this->spacing_bits;
        member = (thread >> bits) & (size - 1);
        number = (thread >> (bits + size_bits) << bits) + (thread & ((1 << bits) - 1));
    }

    // Joins `carry` with the values of the earlier members, and with those of all. Every thread of
    // the block calls this, and it has a barrier if a team is in several warps.
    template <typename T, typename Join = Plus>
    __forceinline__ Prefix<T> scan(T value, T carry = {}, Join join = {}) {
        const int lane = threadIdx.x % WARP, warp = threadIdx.x / WARP;
        const int per_warp = WARP >> spacing_bits, position = member & (per_warp - 1);
        UNROLL for (int apart = 1; apart < WARP; apart *= 2) {
            if (apart >= min(size, per_warp)) break;
            const T earlier = shuffle(value, lane - (apart << spacing_bits));
            if (position >= apart) value = join(earlier, value, apart);
        }
        const T earlier = shuffle(value, lane - (1 << spacing_bits));

        T all;
        if (size <= per_warp) {
            all = join(carry, shuffle(value, lane + ((size - 1 - member) << spacing_bits)), size);
        } else {
            // Successive calls alternate between two buffers, which saves a barrier after the
            // reads.
            __shared__ T mailboxes[2][THREADS / WARP][INTERLEAVED ? WARP : 1];
            auto& totals = mailboxes[turn ^= 1];
            const int column = lane & ((1 << spacing_bits) - 1);
            if (position == per_warp - 1) totals[warp][column] = value;
            __syncthreads();
            const int warps = (size << spacing_bits) / WARP, first = warp & -warps;
            NO_UNROLL for (int other = first; other < warp; ++other) {
                carry = join(carry, totals[other][column], per_warp);
            }
            all = carry;
            NO_UNROLL for (int other = warp; other < first + warps; ++other) {
                all = join(all, totals[other][column], per_warp);
            }
        }
        return {position == 0 ? carry : join(carry, earlier, position), all};
    }

    // The sum of `count` terms that lie `stride` apart. Every thread of the block calls this.
    template <typename Sum, typename Term>
    __forceinline__ Sum sum(const Term* terms, Index count, Index stride) {
        Sum share = {};
        UNROLL_BY_4 for (Index i = member; i < count; i += size)
            share = share + terms[i * stride];
        return scan(share).all;
    }
};

constexpr int bits_of(int power_of_two) {
    return power_of_two > 1 ? 1 + bits_of(power_of_two / 2) : 0;
}
