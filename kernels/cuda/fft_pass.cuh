// One pass of a long FFT from one buffer to another, in Stockham's order. Each of its butterflies is
// a whole transform of `Passes`, and all lengths are powers of two.
#pragma once
#include "divisor.cuh"
#include "stockham.cuh"

struct alignas(16) Geometry {
    const void* source;
    void* target;
    Divisor butterflies;  // In a line.
    Divisor finished;     // The length of the transforms that earlier passes have finished.
};

extern __shared__ uint4 shared_memory[];

// A block takes COUNT neighbouring butterflies.
template <typename Passes, int COUNT, typename... Stages>
__forceinline__ void fft_pass(const Geometry& geometry, const Stages&...) {
    using Real = typename Passes::Real;
    using Team = Stockham<Passes, THREADS / COUNT, COUNT>;
    using Point = typename Team::Point;
    const int own = threadIdx.x % COUNT, member = threadIdx.x / COUNT;
    const Team team{reinterpret_cast<Point*>(shared_memory) + own, member};
    const Index number = Index(blockIdx.x) * COUNT + own;
    const auto [line, butterfly] = geometry.butterflies.divide(number);
    const auto [group, column] = geometry.finished.divide(number);
    const Index spacing = geometry.butterflies.value, finished = geometry.finished.value;

    const auto* source = static_cast<const Point*>(geometry.source);
    const Real half_turns = Real(-2) / Real(finished * Passes::LEN);
    typename Team::First points;
    UNROLL for (int round = 0; round < points.ROUNDS; ++round) {
        UNROLL for (int leg = 0; leg < points.RADIX; ++leg) {
            const int k = points.butterfly(member, round) + leg * points.BUTTERFLIES;
            Point twiddle;
            sincospi(half_turns * Real(k * column), &twiddle.im, &twiddle.re);
            points.rounds[round][leg] =
                source[(line * Passes::LEN + k) * spacing + butterfly] * twiddle;
        }
    }

    const auto results = team.transform(points, Passes::twiddles());
    auto* target = static_cast<Point*>(geometry.target);
    UNROLL for (int round = 0; round < results.ROUNDS; ++round) {
        if (!results.has(member, round)) continue;
        UNROLL for (int leg = 0; leg < results.RADIX; ++leg) {
            const int k = results.butterfly(member, round) + leg * results.BUTTERFLIES;
            target[(group * Passes::LEN + k) * finished + column] = results.rounds[round][leg];
        }
    }
}
