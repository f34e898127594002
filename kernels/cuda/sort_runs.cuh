// Sorted runs in one thread's registers, from a network or from merging.
#pragma once
#include "types.cuh"

// Batcher's odd-even merge of the sorted halves of COUNT items that lie GAP apart.
template <int COUNT, int GAP, typename Item>
__forceinline__ void merge_network(Item* items) {
    if constexpr (COUNT > 2) {
        merge_network<COUNT / 2, 2 * GAP>(items);
        merge_network<COUNT / 2, 2 * GAP>(items + GAP);
    }
    UNROLL for (int i = COUNT > 2; i + 1 < COUNT; i += 2) {
        const Item a = items[i * GAP], b = items[(i + 1) * GAP];
        items[i * GAP] = b < a ? b : a;
        items[(i + 1) * GAP] = b < a ? a : b;
    }
}

template <int COUNT, typename Item>
__forceinline__ void sort_network(Item* items) {
    if constexpr (COUNT > 1) {
        sort_network<COUNT / 2>(items);
        sort_network<COUNT / 2>(items + COUNT / 2);
        merge_network<COUNT, 1>(items);
    }
}

constexpr int power_of_two_from(int count) {
    return count > 1 ? 2 * power_of_two_from((count + 1) / 2) : 1;
}

// Any COUNT of keys in order. The compiler drops the exchanges with the padding, and those that
// lead to no key that is used.
template <typename Key, int COUNT>
struct Sorted {
    static constexpr int PADDED = power_of_two_from(COUNT);
    Key keys[PADDED];

    template <typename KeyAt>
    explicit __forceinline__ Sorted(KeyAt key_at) {
        UNROLL for (int i = 0; i < PADDED; ++i)
            keys[i] = i < COUNT ? key_at(i) : ~Key(0);
        sort_network<PADDED>(keys);
    }
};

// Fills `run` from `skipped` items into the merger of the tile's `begin..middle` and `middle..end`.
template <typename Items, typename Item, int RUN, typename Tile>
__forceinline__ void merge_run(Item (&run)[RUN], Tile& tile, int begin, int middle, int end,
                               int skipped) {
    int a = max(begin, begin + skipped - (end - middle)), most = min(middle, begin + skipped);
    const int sum = begin + middle + skipped;
    while (a < most) {
        const int probe = (a + most) / 2;
        if (tile[sum - 1 - probe] < tile[probe]) {
            most = probe;
        } else {
            a = probe + 1;
        }
    }
    int b = sum - a;
    const auto item_at = [&](int index, int limit) {
        return index < limit ? tile[index] : Items::last();
    };
    Item x = item_at(a, middle), y = item_at(b, end);
    UNROLL for (int i = 0; i < RUN; ++i) {
        const bool takes_b = y < x;
        run[i] = takes_b ? y : x;
        a += !takes_b;
        b += takes_b;
        const Item next = item_at(takes_b ? b : a, takes_b ? end : middle);
        x = takes_b ? x : next;
        y = takes_b ? next : y;
    }
}
