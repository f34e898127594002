// A full block search in plain loops, which compiles as C and as CUDA.
//
// The caller defines WIDTH and HEIGHT, the SIDE of a block, the SHIFTS each way, and MASKED and EVERY_COST as 0 or 1.
// The reference is padded by SHIFTS - 1 each way, and the mask's samples are 0 or 255. A block's result is all its costs,
// or else the least of `cost << 16 | shift`, which must start as all ones.

#ifdef __CUDACC__
#define HELPER __device__ static inline
#else
#include <stdlib.h>
#define HELPER static inline
#endif

typedef const unsigned char *__restrict__ Samples;
enum { PITCH = WIDTH + SHIFTS - 1, ACROSS = WIDTH / SIDE, BLOCKS = ACROSS * (HEIGHT / SIDE) };

HELPER unsigned cost(Samples image, Samples mask, Samples reference)
{
    int sum = 0;
    for (int y = 0; y < SIDE; y++) {
#ifndef __CUDACC__
        // GCC finds the instruction that sums differences only in a loop that it has not unrolled.
#pragma GCC unroll 1
#endif
        for (int x = 0; x < SIDE; x++) {
            unsigned char counts = MASKED ? mask[y * WIDTH + x] : 255;
            unsigned char a = image[y * WIDTH + x] & counts, b = reference[y * PITCH + x] & counts;
            sum += abs(a - b);
        }
    }
    return sum;
}

// Tries every `step`th shift of a block, from `first` on.
HELPER unsigned try_shifts(Samples image, Samples mask, Samples reference, unsigned *results, int block, int first, int step)
{
    int top = block / ACROSS * SIDE, left = block % ACROSS * SIDE, corner = top * WIDTH + left;
    unsigned least = ~0u;
    for (int shift = first; shift < SHIFTS * SHIFTS; shift += step) {
        unsigned sum = cost(image + corner, mask + corner, reference + (top + shift / SHIFTS) * PITCH + left + shift % SHIFTS);
        if (EVERY_COST) results[block * SHIFTS * SHIFTS + shift] = sum;
        if ((sum << 16 | shift) < least) least = sum << 16 | shift;
    }
    return least;
}

#ifdef __CUDACC__
extern "C" __global__ void search(Samples image, Samples mask, Samples reference, unsigned *results)
{
    unsigned least = try_shifts(image, mask, reference, results, blockIdx.x, threadIdx.x, blockDim.x);
    if (!EVERY_COST) atomicMin(results + blockIdx.x, least);
}
#else
void search(Samples image, Samples mask, Samples reference, unsigned *results)
{
    for (int block = 0; block < BLOCKS; block++) {
        unsigned least = try_shifts(image, mask, reference, results, block, 0, 1);
        if (!EVERY_COST) results[block] = least;
    }
}
#endif
