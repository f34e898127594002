// Bounds checks on a stage's values, such as indices into an axis.
#pragma once
#include "types.cuh"

// A thread keeps a bad value until all its lanes are done, so that no branch holds up their loads.
// Values are checked as if cast to u64, but in their own type T, which mostly takes half the work.
template <typename T>
struct Check {
    T bad = 0;

    // `value`, or 0 if it is not below `bound`. A lane that does not exist may hold anything.
    __forceinline__ u64 operator()(T value, u64 bound, bool exists) {
        if constexpr (sizeof(T) <= sizeof(u32)) {
            const bool is_inside = u32(value) <= u32(min(bound - 1, u64(Limits<T>::highest())));
            if (!is_inside && exists) bad = value;
            return is_inside ? u32(value) : 0u;
        } else {
            if (u64(value) >= bound && exists) bad = value;
            return u64(value) < bound ? value : 0;
        }
    }

    // `report` is in the host's memory, and any one bad value will do.
    __forceinline__ void write(u64* report) const {
        if (bad != 0) *report = u64(bad);
    }
};
