// The layouts of views: transposed, stepped, reversed or broadcast.
#pragma once
#include "divisor.cuh"

template <int RANK>
struct Strided {
    static constexpr bool HAS_RUNS = false;
    Index offset;
    const Divisor (&shape)[RANK];
    const Index (&strides)[RANK];

    Index operator()(Index flat) const {
        Index position = offset;
        UNROLL for (int axis = RANK - 1; axis > 0; --axis) {
            const auto [outer, coordinate] = shape[axis].divide(flat);
            position += coordinate * strides[axis];
            flat = outer;
        }
        return position + flat * strides[0];
    }

    Index step() const { return strides[RANK - 1]; }
};

// A strided layout whose last stride is 1.
template <int RANK>
struct Rows : Strided<RANK> {
    static constexpr bool HAS_RUNS = true;

    Index step() const { return 1; }

    bool is_run(Index flat, int width) const {
        const Divisor& row = this->shape[RANK - 1];
        return row.divide(flat).remainder + width <= row.value;
    }
};
