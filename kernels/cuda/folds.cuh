// The accumulators of reductions.
//
// A fold starts empty. `add` takes one element, in increasing order of index. `merge` takes another
// fold, of other elements from anywhere on the axis. `result` returns the final value.
#pragma once
#include "types.cuh"

// A fold by a row of the operation table. Threads exchange folds as whole 32-bit words.
template <typename T, T (*COMBINE)(T, T)>
struct alignas(sizeof(T) < 4 ? 4 : sizeof(T)) Combining {
    T value;

    void add(T x, Index) { value = COMBINE(value, x); }
    void merge(const Combining& other) { value = COMBINE(value, other.value); }
    T result() const { return value; }
};

template <typename T, T (*ADD)(T, T)>
struct Sum : Combining<T, ADD> {
    Sum() { this->value = T{0}; }
};

template <typename T, T (*XOR)(T, T)>
using Xor = Sum<T, XOR>;

template <typename T, T (*MULTIPLY)(T, T)>
struct Product : Combining<T, MULTIPLY> {
    Product() { this->value = T{1}; }
};

// A product of floats as a number near 1 and a power of two, so that nothing overflows on the way.
template <typename T, T (*MULTIPLY)(T, T)>
struct ScaledProduct {
    T value{1};
    i64 exponent = 0;

    void add(T x, Index) { merge(split(x)); }

    void merge(const ScaledProduct& other) {
        const ScaledProduct product = split(MULTIPLY(value, other.value));
        *this = {product.value, exponent + other.exponent + product.exponent};
    }

    T result() const {
        const int power = max(min(exponent, 4096ll), -4096ll);
        return each_part(value, [=](f64 part) { return ldexp(part, power); });
    }

    // The limits keep the scale normal. A subnormal number comes within 2^52 of 1, which is near
    // enough.
    static ScaledProduct split(T x) {
        const int power = max(min((__double2hiint(size(x)) >> 20) - 1023, 1022), -1022);
        const f64 scale = __hiloint2double((1023 - power) << 20, 0);
        return {each_part(x, [=](f64 part) { return part * scale; }), power};
    }

    static f64 size(f64 x) { return fabs(x); }
    static f64 size(c64 z) { return fmax(fabs(z.re), fabs(z.im)); }

    template <typename Each>
    static f64 each_part(f64 x, Each each) {
        return each(x);
    }

    template <typename Each>
    static c64 each_part(c64 z, Each each) {
        return {each(z.re), each(z.im)};
    }
};

template <typename T, T (*MINIMUM)(T, T)>
struct Min : Combining<T, MINIMUM> {
    Min() { this->value = Limits<T>::highest(); }
};

template <typename T, T (*MAXIMUM)(T, T)>
struct Max : Combining<T, MAXIMUM> {
    Max() { this->value = Limits<T>::lowest(); }
};

// The index of the first NaN, or else of the first extreme element.
template <typename T, bool GREATEST>
struct Extreme {
    // If nothing beats the worst value then all elements tie, and the first is the answer.
    T value = GREATEST ? Limits<T>::lowest() : Limits<T>::highest();
    Index index = 0;

    static bool beats(T x, T y) { return y == y && !(GREATEST ? x <= y : x >= y); }

    void add(T x, Index at) {
        if (beats(x, value)) *this = {x, at};
    }

    void merge(const Extreme& other) {
        const bool earlier = other.index < index;
        if (earlier ? !beats(value, other.value) : beats(other.value, value)) *this = other;
    }

    u64 result() const { return index; }
};

template <typename T>
using ArgMin = Extreme<T, false>;
template <typename T>
using ArgMax = Extreme<T, true>;

// The sum of squared deviations from the mean. Sums are kept about a pivot near the data, so a
// large mean cancels nothing, and adding an element needs no division.
template <typename T>
struct Deviation {
    T count = 0, pivot = 0, sum = 0, squares = 0;

    void add(T x, Index) {
        if (count == 0) pivot = x;
        const T deviation = x - pivot;
        count += 1;
        sum += deviation;
        squares = fma(deviation, deviation, squares);
    }

    void merge(Deviation other) {
        if (other.count == 0) return;
        if (count == 0) pivot = other.pivot;
        const T total = count + other.count;
        const T mean = pivot + (sum + other.sum + other.count * (other.pivot - pivot)) / total;
        move_pivot(mean);
        other.move_pivot(mean);
        *this = {total, mean, sum + other.sum, squares + other.squares};
    }

    T result() const {
        // `sum` tells an element that is not finite from squares that overflowed.
        if (!isfinite(sum)) return sum - sum;
        return isfinite(squares) ? max(squares - sum * (sum / count), T(0)) : Limits<T>::highest();
    }

    void move_pivot(T to) {
        const T shift = pivot - to;
        squares += shift * (2 * sum + count * shift);
        sum += count * shift;
        pivot = to;
    }
};
