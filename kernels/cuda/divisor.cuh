// Division by a number that is fixed for a launch, as a multiplication and a shift.
#pragma once
#include "types.cuh"

struct Division {
    Index quotient, remainder;
};

struct Divisor {
    Index value, multiplier, shift;

    // `n` is not negative, so doubling it loses nothing.
    Division divide(Index n) const {
        const Index quotient = sizeof(Index) == 4
                                   ? Index(__umulhi(2 * u32(n), u32(multiplier)) >> int(shift))
                                   : Index(__umul64hi(2 * u64(n), u64(multiplier)) >> int(shift));
        return {quotient, n - quotient * value};
    }
};
