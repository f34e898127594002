// An elementwise kernel that walks its flat indices in order.
#pragma once
#include "span.cuh"

struct alignas(16) Geometry {
    Index count;
};

template <int WIDTH, int RUNS, typename Epilogue>
__forceinline__ void map(const Geometry& geometry, const Epilogue& epilogue) {
    epilogue(span_in_order<WIDTH, RUNS>(geometry.count));
}
