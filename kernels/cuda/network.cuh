// Sorting networks in registers, for a COUNT that is a power of two.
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
