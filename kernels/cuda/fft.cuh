// One or two FFTs along the middle axis of [outer, len, inner]. Each block takes LINES consecutive
// lines of the `outer * inner`.
#pragma once
#include "divisor.cuh"
#include "fft_block.cuh"

struct alignas(16) Geometry {
    Index lines;
    Divisor inner;
};

// As `fft_block.cuh` describes. Unless they are STRIDED, `inner` is 1.
template <int LINES, bool STRIDED>
struct BlockLines {
    template <typename Base, int LEN, int VECTOR>
    using Span = Base;
    static constexpr int OFFSET = 0;

    const Geometry& geometry;

    bool has(int line) const {
        return LINES == 1 || Index(blockIdx.x) * LINES + line < geometry.lines;
    }

    Index spacing() const { return STRIDED ? geometry.inner.value : 1; }

    template <int LEN>
    Index start(int line) const {
        const Index number = has(line) ? Index(blockIdx.x) * LINES + line : geometry.lines - 1;
        if constexpr (!STRIDED) return number * LEN;
        const auto [outer, across] = geometry.inner.divide(number);
        return outer * LEN * spacing() + across;
    }

    template <int LEN, typename AnySpan>
    __forceinline__ void place(AnySpan& span, int lane, int line, int k) const {
        span.starts[lane] = start<LEN>(line) + k * spacing();
    }

    void begin() const {}
    void finish() const {}
    int zero(int number) const { return blockIdx.y * number; }
};

// The last arguments are those of `Block::transform`.
template <typename Passes, int LINES, int PITCH, bool STRIDED, Course COURSE, auto... ARGUMENTS,
          typename... Stages>
__forceinline__ void fft(const Geometry& geometry, const Stages&... stages) {
    const Block<Passes, LINES, PITCH, STRIDED, COURSE, BlockLines<LINES, STRIDED>> block{{geometry}};
    block.template transform<ARGUMENTS...>(stages...);
}
