// Bounds checks on a stage's values, such as indices into an axis.
#pragma once
#include "types.cuh"

// A thread keeps a bad value until all its lanes are done, so that no branch holds up their loads.
struct Check {
    u64 bad = 0;

    // `value`, or 0 if it is not below `bound`. A lane that does not exist may hold anything.
    __forceinline__ u64 operator()(u64 value, u64 bound, bool exists) {
        if (value >= bound && exists) bad = value;
        return value < bound ? value : 0;
    }

    // `report` is in the host's memory, and any one bad value will do.
    __forceinline__ void write(u64* report) const {
        if (bad != 0) *report = bad;
    }
};
