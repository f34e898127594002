// Spans whose elements all lie on one line of a transform or of a reduction.
#pragma once
#include "span.cuh"

// How lines run through their stages. Along a Row or a Column every layout has a fixed step, and
// along a Row that is the step of its last axis.
enum class Course { Any, Row, Column };

// A layout of the positions along one line.
template <bool IS_CONTIGUOUS>
struct AlongLine {
    static constexpr bool HAS_RUNS = IS_CONTIGUOUS;
    Index origin, step;

    Index operator()(Index k) const { return origin + k * step; }
    bool is_run(Index, int) const { return true; }
};

// Its `starts` are positions along the line, so a layout takes one set of divisions for them all. If
// LATER_AXES is known, the stage has so many after the one that holds the line.
template <int WIDTH, int RUNS, Course COURSE, int LATER_AXES = -1>
struct LineSpan : Span<WIDTH, RUNS> {
    using Base = Span<WIDTH, RUNS>;

    Index first, spacing;  // The line's flat indices are `first + k * spacing`.

    template <typename AccessLayout>
    __forceinline__ auto along(const AccessLayout& layout) const {
        const Index origin = layout(first);
        if constexpr (COURSE == Course::Row) {
            return AlongLine<AccessLayout::HAS_RUNS>{origin, layout.step()};
        } else {
            const bool is_fixed = LATER_AXES >= 0 && AccessLayout::is_fixed_along(LATER_AXES);
            return AlongLine<false>{origin, is_fixed ? 0 : layout(first + spacing) - origin};
        }
    }

    template <typename AccessLayout>
    __forceinline__ Index offset_of(const AccessLayout& layout, int lane) const {
        return Base::offset_of(along(layout), lane);
    }

    template <typename T, typename AccessLayout>
    __forceinline__ auto load(const T* data, const AccessLayout& layout) const {
        return Base::load(data, along(layout));
    }

    template <typename T, typename AccessLayout>
    __forceinline__ void store(T* data, const AccessLayout& layout,
                               const Lanes<T, Base::LANES>& values) const {
        Base::store(data, along(layout), values);
    }
};

// Lanes along a Row that come in pairs of neighbours, the first of which is even. So one test of
// alignment serves them all.
template <int COUNT>
struct PairSpan : LineSpan<1, COUNT, Course::Row> {
    using Base = LineSpan<1, COUNT, Course::Row>;

    template <typename T, typename AccessLayout>
    __forceinline__ Lanes<T, COUNT> load(const T* data, const AccessLayout& layout) const {
        if (!has_aligned_pairs(data, layout)) return Base::load(data, layout);
        Lanes<Chunk<T, 2>, COUNT / 2> pairs;
        UNROLL for (int lane = 0; lane < COUNT; lane += 2)
            pairs[lane / 2] = *(const Chunk<T, 2>*)(data + this->offset_of(layout, lane));
        return bit_cast<Lanes<T, COUNT>>(pairs);
    }

    template <typename T, typename AccessLayout>
    __forceinline__ void store(T* data, const AccessLayout& layout,
                               const Lanes<T, COUNT>& values) const {
        if (!has_aligned_pairs(data, layout)) return Base::store(data, layout, values);
        UNROLL for (int lane = 0; lane < COUNT; lane += 2) {
            if (!this->has(lane)) continue;
            store_vector<2>(data + this->offset_of(layout, lane), &values[lane]);
        }
    }

   private:
    template <typename T, typename AccessLayout>
    __forceinline__ bool has_aligned_pairs(const T* data, const AccessLayout& layout) const {
        return AccessLayout::HAS_RUNS && u64(data + layout(this->first)) % (2 * sizeof(T)) == 0;
    }
};
