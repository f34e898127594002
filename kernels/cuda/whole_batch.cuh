// What a skeleton whose blocks are independent knows of its own. Such a skeleton can also run as a
// phase, on a few problems of its batch: see `batch_phase.cuh`.
#pragma once
#include "types.cuh"

extern __shared__ uint4 shared_memory[];

// A block of a launch that has the whole batch.
struct WholeBatch {
    static Index number() { return blockIdx.x; }
    static Index count() { return gridDim.x; }

    // Its dynamic shared memory.
    template <typename T>
    static T* memory() {
        return reinterpret_cast<T*>(shared_memory);
    }

    // Whether a problem of the geometry exists, and its number in the whole batch.
    static bool has(Index) { return true; }
    static Index in_batch(Index problem) { return problem; }
};
