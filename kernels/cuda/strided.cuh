// The layouts of views: transposed, stepped, reversed or broadcast.
#pragma once
#include "divisor.cuh"

// Bit `k` of ZEROS is set if the axis with `k` after it has a stride of 0.
template <int RANK, u64 ZEROS>
struct Strided {
    static constexpr bool HAS_RUNS = false;
    Index offset;
    const Divisor (&shape)[RANK];
    const Index (&strides)[RANK];

    Index operator()(Index flat) const {
        Index position = offset;
        UNROLL for (int axis = RANK - 1; axis > 0; --axis) {
            const auto [outer, coordinate] = shape[axis].divide(flat);
            position += coordinate * stride(axis);
            flat = outer;
        }
        return position + flat * stride(0);
    }

    static constexpr bool is_fixed_along(int later_axes) { return ZEROS >> later_axes & 1; }
    Index stride(int axis) const { return is_fixed_along(RANK - 1 - axis) ? 0 : strides[axis]; }
    Index step() const { return stride(RANK - 1); }
};

// A strided layout whose last stride is 1.
template <int RANK, u64 ZEROS>
struct Rows : Strided<RANK, ZEROS> {
    static constexpr bool HAS_RUNS = true;

    Index step() const { return 1; }

    bool is_run(Index flat, int width) const {
        const Divisor& row = this->shape[RANK - 1];
        return row.divide(flat).remainder + width <= row.value;
    }
};
