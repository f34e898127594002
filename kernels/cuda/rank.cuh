// Order statistics of windows whose keys fit in the registers of a thread, or of a team.
// `rank_tile.cuh` explains the terms. If SPREADS_NAN, any NaN in a window is its result.
#pragma once
#include "prefix.cuh"
#include "rank_tile.cuh"
#include "sort_runs.cuh"

// The key at INDEX in the merger of `a` and `b`. However the first keys up to it are taken from the
// two, the greatest of them is no less.
template <int INDEX, typename Key, int A, int B>
__forceinline__ Key of_both(const Sorted<Key, A>& a, const Sorted<Key, B>& b) {
    Key key = ~Key(0);
    UNROLL for (int from_b = 0; from_b <= B; ++from_b) {
        const int from_a = INDEX + 1 - from_b;
        if (from_a < 0 || from_a > A) continue;
        key = min(key, max(from_a ? a.keys[from_a - 1] : 0, from_b ? b.keys[from_b - 1] : 0));
    }
    return key;
}

// A thread takes a GROUP of windows, each one key further along, and sorts what they share only
// once. They lie along a row if IN_ROW. It reads VECTOR keys at a time.
template <typename T, typename Key, bool SPREADS_NAN, int LANES, int ALONG, int ACROSS, int LOW,
          int HIGH, int GROUP, int VECTOR, bool IN_ROW, typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void rank_by_network(const RankGeometry& geometry, const Prologue& prologue,
                                     const Epilogue& epilogue, AnyBlock block = {}) {
    using Tile = Tile<T, Key>;
    const Tile tile(geometry, block.number());
    Key* const keys = block.template memory<Key>();
    tile.template read<LANES>(prologue, keys);
    __syncthreads();

    NO_UNROLL for (int number = threadIdx.x; number < geometry.item_count; number += THREADS) {
        const auto item = tile.item(number);
        if (!item.exists()) continue;
        constexpr int VECTORS = (ALONG + GROUP - 2) / VECTOR + 1;
        Chunk<Key, VECTOR> runs[ACROSS][VECTORS];
        UNROLL for (int run = 0; run < ACROSS; ++run) {
            const Key* first = keys + int(item.offset + run * geometry.pitch);
            UNROLL for (int i = 0; i < VECTORS; ++i)
                runs[run][i] = reinterpret_cast<const Chunk<Key, VECTOR>*>(first)[i];
        }
        const auto key_at = [&](int along, int run) {
            return runs[run][along / VECTOR][along % VECTOR];
        };
        const Sorted<Key, (ALONG - GROUP + 1) * ACROSS> common(
            [&](int i) { return key_at(GROUP - 1 + i / ACROSS, i % ACROSS); });

        Span<IN_ROW ? GROUP : 1, IN_ROW ? 1 : GROUP> span;
        Lanes<typename Epilogue::Given, GROUP> given;
        if (IN_ROW) span.set(0, item.flat, item.left[2]);
        UNROLL for (int window = 0; window < GROUP; ++window) {
            const Sorted<Key, (GROUP - 1) * ACROSS> own([&](int i) {
                const int along = window + i / ACROSS;
                return key_at(along < GROUP - 1 ? along : along + ALONG - GROUP + 1, i % ACROSS);
            });
            Key low = of_both<LOW>(common, own);
            if (SPREADS_NAN && of_both<ALONG * ACROSS - 1>(common, own) == Tile::NAN_KEY) {
                low = Tile::NAN_KEY;
            }
            given[window] = {LOW == HIGH ? Keys<T, Key>::decode(low)
                                         : Keys<T, Key>::midpoint(low, of_both<HIGH>(common, own))};
            if (!IN_ROW && window < item.left[1]) {
                span.set(window, item.flat + window * geometry.counts[2]);
            }
        }
        epilogue(span, given);
    }
}

// A team of 2^TEAM_BITS threads, with SHARE keys each, finds the bits of the result in turn by
// counting the keys below a trial.
template <typename T, typename Key, bool SPREADS_NAN, int LANES, int TEAM_BITS, int SHARE,
          typename Prologue, typename Epilogue, typename AnyBlock = WholeBatch>
__forceinline__ void rank_by_bisection(const RankGeometry& geometry, const Prologue& prologue,
                                       const Epilogue& epilogue, AnyBlock block = {}) {
    using Tile = Tile<T, Key>;
    const Tile tile(geometry, block.number());
    Key* const keys = block.template memory<Key>();
    tile.template read<LANES>(prologue, keys);
    __syncthreads();

    ScanTeam<false> team(TEAM_BITS);
    const int area = geometry.along.value * geometry.across;
    NO_UNROLL for (int first = 0; first < geometry.item_count; first += THREADS >> TEAM_BITS) {
        const Index number = first + team.number;
        const auto item = tile.item(min(number, geometry.item_count - 1));
        Key own[SHARE];
        UNROLL for (int i = 0; i < SHARE; ++i) {
            const int index = (i << TEAM_BITS) + team.member;
            const auto [run, along] = geometry.along.divide(index);
            own[i] = index < area ? keys[item.offset + run * geometry.pitch + along] : ~Key(0);
        }
        const auto count_below = [&](Key trial) {
            int count = 0;
            UNROLL for (const Key key : own)
                count += key < trial;
            return team.scan(count).all;
        };

        Key low = 0;
        NO_UNROLL for (Key bit = Key(1) << (8 * sizeof(T) - 1); bit != 0; bit /= 2) {
            if (count_below(low | bit) <= geometry.low) low |= bit;
        }
        Key high = low;
        if (geometry.high != geometry.low) {
            Key next = ~Key(0);
            UNROLL for (const Key key : own)
                next = min(next, key > low ? key : ~Key(0));
            next = team.scan(next, ~Key(0), [](Key a, Key b, int) { return min(a, b); }).all;
            // If `low` is the greatest key then so is `next`.
            if (count_below(low + 1) <= geometry.high) high = next;
        }
        if (SPREADS_NAN && count_below(Tile::NAN_KEY) < area) low = Tile::NAN_KEY;
        if (team.member == 0 && number < geometry.item_count && item.exists()) {
            Tile::write(epilogue, item, Keys<T, Key>::midpoint(low, high));
        }
    }
}
