// Runs the skeleton of a batch, such as a sort of rows, as a phase of a kernel.
//
// The skeleton's geometry is that of a small batch: the problems in one block's slots. The block takes
// the part of each of the skeleton's blocks in turn, and moves their flat indices to its own tiles.
#pragma once
#include "local.cuh"

// As `WholeBatch`. Each tile has PROBLEMS.
template <int OFFSET, int BLOCKS, int PROBLEMS, typename AnyTiles>
struct PartOfBatch {
    const AnyTiles& tiles;
    int turn;

    Index number() const { return BLOCKS == 1 ? 0 : turn; }
    static Index count() { return BLOCKS; }

    template <typename T>
    static T* memory() {
        return reinterpret_cast<T*>(shared_memory + OFFSET / sizeof(uint4));
    }

    bool has(int problem) const { return problem < tiles.in_use() * PROBLEMS; }
    Index in_batch(u32 problem) const {
        return tiles.tile_in(problem / PROBLEMS) * PROBLEMS + problem % PROBLEMS;
    }
};

// A stage with LEN flat indices to a tile, as if the slots were the first tiles. A skeleton's runs start
// at multiples of their width along rows of ROW. The lanes of a slot that is not in use are missing.
template <int LEN, int ROW, typename AnyTiles, typename Stage>
struct InSlots {
    using Given = typename Stage::Given;

    const AnyTiles& tiles;
    const Stage& stage;

    template <int WIDTH, int RUNS>
    __forceinline__ auto operator()(const Span<WIDTH, RUNS>& span,
                                    Lanes<Given, WIDTH * RUNS> given = {}) const {
        constexpr int VECTOR = ROW % WIDTH == 0 ? WIDTH : 1, VECTORS = WIDTH * RUNS / VECTOR;
        TileSpan<Span<VECTOR, VECTORS>, LEN, VECTOR> own;
        UNROLL for (int run = 0; run < VECTORS; ++run) {
            const int wanted = span.at(run * VECTOR);
            const bool is_in_use = wanted < tiles.in_use() * LEN;
            const int position = is_in_use ? wanted : 0, slot = tiles.template slot_of<LEN>(position);
            tiles.template place<LEN>(own, run, slot, position - slot * LEN);
            own.lengths[run] = is_in_use && span.has(run * VECTOR) ? VECTOR : 0;
        }
        return stage(own, given);
    }
};

// `skeleton` takes the two stages, and the block.
template <int OFFSET, int BLOCKS, int PROBLEMS, int OPERAND_LEN, int OPERAND_ROW, int RESULT_LEN,
          int RESULT_ROW, typename AnyTiles, typename Prologue, typename Epilogue, typename Skeleton>
__forceinline__ void batch_phase(const AnyTiles& tiles, const Prologue& prologue,
                                 const Epilogue& epilogue, Skeleton skeleton) {
    NO_UNROLL for (int turn = 0; turn < BLOCKS; ++turn) {
        if (turn > 0) __syncthreads();
        skeleton(InSlots<OPERAND_LEN, OPERAND_ROW, AnyTiles, Prologue>{tiles, prologue},
                 InSlots<RESULT_LEN, RESULT_ROW, AnyTiles, Epilogue>{tiles, epilogue},
                 PartOfBatch<OFFSET, BLOCKS, PROBLEMS, AnyTiles>{tiles, turn});
    }
}
