// An elementwise kernel that walks its flat indices in order.
#pragma once
#include "span.cuh"

struct alignas(16) Geometry {
    Index count;
};

template <int WIDTH, int RUNS, typename Output>
__forceinline__ void map(const Geometry& geometry, const Output& output) {
    output(span_in_order<WIDTH, RUNS>(geometry.count));
}
