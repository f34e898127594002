// The instructions behind a warp's matrix products, from sm_75 on.
#pragma once
#include "span.cuh"

__forceinline__ u32 shared_address(const void* pointer) {
    return u32(__cvta_generic_to_shared(pointer));
}

// Starts to copy 16 bytes to shared memory, or to clear them if the source does not exist.
__forceinline__ void start_copy(uint4* target, const uint4* source, bool exists) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                 :
                 : "r"(shared_address(target)), "l"(source), "r"(exists ? 16 : 0)
                 : "memory");
#else
    *target = exists ? __ldg(source) : uint4{};
#endif
}

// Waits for the copies that this thread has started.
__forceinline__ void finish_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" ::: "memory");
#endif
}

// A thread's share of a 16 x 16 matrix of f16. Thread `k` names half `k / 16` of row `k % 16`.
__forceinline__ uint4 load_matrix(const uint4* half_row) {
    uint4 share;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(share.x), "=r"(share.y), "=r"(share.z), "=r"(share.w)
                 : "r"(shared_address(half_row))
                 : "memory");
    return share;
}

// A thread's share of the transposes of four 8 x 8 matrices. Thread `k` names row `k % 8` of matrix `k / 8`.
__forceinline__ uint4 load_transposed_matrices(const uint4* row) {
    uint4 share;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(share.x), "=r"(share.y), "=r"(share.z), "=r"(share.w)
                 : "r"(shared_address(row))
                 : "memory");
    return share;
}

// Adds the product of a 16 x 16 and a 16 x 8 matrix. Thread `k` has the sums of columns
// `2 (k % 4)` and the next, in row `k / 4` and then in the row eight below.
__forceinline__ void add_product(Lanes<f32, 4>& sums, uint4 left, uint2 right) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
        " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(left.x), "r"(left.y), "r"(left.z), "r"(left.w), "r"(right.x), "r"(right.y));
#else
    const auto add_half = [&](u32 upper, u32 lower, u32 column) {
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32"
            " {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
            : "r"(upper), "r"(lower), "r"(column));
    };
    add_half(left.x, left.y, right.x);
    add_half(left.z, left.w, right.y);
#endif
}
