// The tile of [images, rows, columns] that a block takes order statistics from.
//
// It holds keys, and is transposed if need be, so that a window is some runs of consecutive keys
// that lie a pitch apart. They extend *along* the window's longer side, and follow each other
// *across* it.
#pragma once
#include "sort_items.cuh"
#include "span.cuh"
#include "whole_batch.cuh"

// Splits an index into one for each of three axes.
struct Axes {
    Divisor rows, columns;

    Lanes<Index, 3> operator()(Index flat) const {
        const auto [line, column] = columns.divide(flat);
        const auto [image, row] = rows.divide(line);
        return {image, row, column};
    }
};

// An *item* is a window, or a group of neighbouring ones that a thread takes together.
struct alignas(16) RankGeometry {
    void* scratch;
    Index tile_count, element_count, item_count;
    // The indices in a sorted window of the two elements that the result is the mean of.
    Index low, high;
    Index across, pitch;
    Index lens[3], counts[3], hops[3];
    // The windows in a tile and in an item, and the distances between neighbouring keys.
    Index tile_windows[3], item_windows[3], strides[3];
    Divisor along;
    Axes tiles, elements, items;
};

template <typename T, typename Key>
struct Tile {
    static constexpr Key NAN_KEY = ~Key(0);

    const RankGeometry& geometry;
    // The index of its first window along each axis.
    Lanes<Index, 3> origin;

    Tile(const RankGeometry& geometry, Index number)
        : geometry(geometry), origin(geometry.tiles(number)) {
        UNROLL for (int axis = 0; axis < 3; ++axis)
            origin[axis] *= geometry.tile_windows[axis];
    }

    // A tile that runs past the signal repeats its edge.
    template <int LANES, typename Prologue>
    __forceinline__ void read(const Prologue& prologue, Key* keys) const {
        NO_UNROLL for (Index first = threadIdx.x; first < geometry.element_count;
                       first += LANES * THREADS) {
            Span<1, LANES> span;
            Index offsets[LANES] = {};
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                const auto at = geometry.elements(first + lane * THREADS);
                Index flat = 0;
                UNROLL for (int axis = 0; axis < 3; ++axis) {
                    const Index position = origin[axis] * geometry.hops[axis] + at[axis];
                    flat = flat * geometry.lens[axis] + min(position, geometry.lens[axis] - 1);
                    offsets[lane] += at[axis] * geometry.strides[axis];
                }
                span.set(lane, flat);
            }
            const auto elements = prologue(span);
            UNROLL for (int lane = 0; lane < LANES; ++lane) {
                if (first + lane * THREADS < geometry.element_count) {
                    keys[offsets[lane]] = Keys<T, Key>::encode(elements[lane].result0);
                }
            }
        }
    }

    struct Item {
        // Of its first key, and of its first result.
        Index offset = 0, flat = 0;
        // The results from there to the end of each axis.
        Index left[3];

        bool exists() const { return min(left[0], min(left[1], left[2])) > 0; }
    };

    __forceinline__ Item item(Index number) const {
        const auto at = geometry.items(number);
        Item item;
        UNROLL for (int axis = 0; axis < 3; ++axis) {
            const Index window = at[axis] * geometry.item_windows[axis];
            item.offset += window * geometry.hops[axis] * geometry.strides[axis];
            item.flat = item.flat * geometry.counts[axis] + origin[axis] + window;
            item.left[axis] = geometry.counts[axis] - origin[axis] - window;
        }
        return item;
    }

    template <typename Epilogue>
    static __forceinline__ void write(const Epilogue& epilogue, const Item& item, T result) {
        Span<1, 1> span;
        span.set(0, item.flat);
        Lanes<typename Epilogue::Given, 1> given;
        given[0] = {result};
        epilogue(span, given);
    }
};
