// Spans whose flat indices all lie on one line of a transform.
#pragma once
#include "span.cuh"

// How lines run through their stages. Along a Row or a Column every layout has a fixed step, and
// along a Row that is the step of its last axis.
enum class Course { Any, Row, Column };

// A layout takes one set of divisions for all the lanes. If WIDTH is 2, they come in pairs of
// neighbours, the first of which is even.
template <int COUNT, Course COURSE, int WIDTH>
struct LineSpan : Span<1, COUNT> {
    Index first, spacing;  // The line's flat indices are `first + k * spacing`.
    int ks[COUNT];

    template <typename AccessLayout>
    __forceinline__ Index offset_of(const AccessLayout& layout, int lane) const {
        const Index origin = layout(first);
        if constexpr (COURSE == Course::Row) return origin + ks[lane] * layout.step();
        return origin + ks[lane] * (layout(first + spacing) - origin);
    }

    template <typename T, typename AccessLayout>
    __forceinline__ Lanes<T, COUNT> load(const T* data, const AccessLayout& layout) const {
        Lanes<T, COUNT> values;
        if (has_aligned_pairs(data, layout)) {
            UNROLL for (int lane = 0; lane < COUNT; lane += WIDTH) {
                const auto pair = *(const Chunk<T, WIDTH>*)(data + offset_of(layout, lane));
                memcpy(&values[lane], &pair, sizeof(pair));
            }
        } else {
            UNROLL for (int lane = 0; lane < COUNT; ++lane)
                values[lane] = data[offset_of(layout, lane)];
        }
        return values;
    }

    template <typename T, typename AccessLayout>
    __forceinline__ void store(T* data, const AccessLayout& layout,
                               const Lanes<T, COUNT>& values) const {
        if constexpr (WIDTH == 2) {
            if (has_aligned_pairs(data, layout)) {
                UNROLL for (int lane = 0; lane < COUNT; lane += WIDTH) {
                    if (!this->has(lane)) continue;
                    store_vector<WIDTH>(data + offset_of(layout, lane), &values[lane]);
                }
                return;
            }
        }
        UNROLL for (int lane = 0; lane < COUNT; ++lane) {
            if (this->has(lane)) data[offset_of(layout, lane)] = values[lane];
        }
    }

   private:
    template <typename T, typename AccessLayout>
    __forceinline__ bool has_aligned_pairs(const T* data, const AccessLayout& layout) const {
        return WIDTH == 2 && COURSE == Course::Row && AccessLayout::HAS_RUNS &&
               u64(data + layout(first)) % (2 * sizeof(T)) == 0;
    }
};
