// Where a subview's elements lie in what it views.

#pragma once

#include <algorithm>

#include "domain.hpp"
#include "traits.hpp"

namespace vsip {
namespace impl {

// Takes the indices of `shape` to indices of `K` dimensions.
template <dimension_type D, dimension_type K>
struct Affine {
    Shape<D> shape;
    Index<K> origin;
    stride_type steps[D][K] = {};

    // Integers wrap, so a negative step subtracts.
    VSIP_IMPL_INLINE Index<K> operator()(Index<D> const& index) const {
        Index<K> target = origin;
        for (dimension_type k = 0; k < K; ++k) {
            target[k] += index[0] * index_type(steps[0][k]);
            if (D > 1) target[k] += index[D / 2] * index_type(steps[D / 2][k]);
            if (D > 2) target[k] += index[D - 1] * index_type(steps[D - 1][k]);
        }
        return target;
    }

    // Whether every index that it gives is below `limit`.
    bool stays_below(Shape<K> const& limit) const {
        for (dimension_type k = 0; k < K; ++k) {
            index_type greatest = origin[k];
            for (dimension_type d = 0; d < D; ++d)
                greatest += steps[d][k] > 0 ? index_type(steps[d][k]) * (shape[d] - 1) : 0;
            if (greatest >= limit[k]) return false;
        }
        return true;
    }

    template <dimension_type L>
    Affine<D, L> then(Affine<K, L> const& outer) const {
        Affine<D, L> both;
        both.shape = shape;
        both.origin = outer(origin);
        for (dimension_type d = 0; d < D; ++d) {
            for (dimension_type k = 0; k < K; ++k) {
                for (dimension_type l = 0; l < L; ++l) both.steps[d][l] += steps[d][k] * outer.steps[k][l];
            }
        }
        return both;
    }
};

// Places in an array with its dimensions in `Order`, whose lines are padded to a multiple of `multiple`.
template <typename Order = tuple<>, dimension_type D>
Affine<D, 1> packed(Shape<D> const& shape, length_type multiple = 1) {
    Affine<D, 1> places;
    places.shape = shape;
    length_type stride = 1;
    for (dimension_type place = D; place-- > 0; multiple = 1) {
        dimension_type const d = D == 1 ? 0 : Order::impl_axis(place);
        places.steps[d][0] = stride_type(stride);
        stride *= (shape[d] + multiple - 1) / multiple * multiple;
    }
    return places;
}

[[noreturn]] VSIP_IMPL_COLD inline void outside_dimension(Domain<1> range, dimension_type d, length_type length) {
    misuse("a subview of " + std::to_string(range.length()) + " elements from index " +
           std::to_string(stride_type(range.first())) + " with stride " + std::to_string(range.stride()) +
           " is outside dimension " + std::to_string(d) + ", which has " + std::to_string(length));
}

// Builds the map of a subview, from what is chosen along each dimension in turn.
template <dimension_type D, dimension_type K>
class Selection {
  public:
    explicit Selection(Shape<K> const& whole) : whole_(whole) {}

    Selection& take(Domain<1> const& range) {
        fix(range);
        map_.shape[kept_] = range.length();
        // The stride of a single element may be anything, and must not overflow later.
        map_.steps[kept_++][seen_ - 1] = range.length() > 1 ? range.stride() : 1;
        return *this;
    }

    Selection& take(whole_domain_type /*all*/) { return take(Domain<1>(whole_[seen_])); }
    Selection& take(index_type index) { return fix(Domain<1>(index, 1, 1)); }
    Affine<D, K> const& map() const { return map_; }

  private:
    Selection& fix(Domain<1> const& range) {
        length_type const length = whole_[seen_];
        bool const is_backward = range.stride() < 0;
        index_type const step = is_backward ? 0 - index_type(range.stride()) : index_type(range.stride());
        index_type const room = is_backward ? range.first() : length - 1 - range.first();
        index_type reach = 0;
        bool const is_outside =
            range.first() >= length || __builtin_mul_overflow(step, range.length() - 1, &reach) || reach > room;
        if (range.length() > 0 && is_outside) outside_dimension(range, seen_, length);
        map_.origin[seen_++] = range.first();
        return *this;
    }

    Shape<K> whole_;
    Affine<D, K> map_;
    dimension_type seen_ = 0;
    dimension_type kept_ = 0;
};

template <dimension_type D>
Affine<D, D> within(Shape<D> const& whole, Domain<D> const& domain) {
    Selection<D, D> selection(whole);
    for (dimension_type d = 0; d < D; ++d) selection.take(domain[d]);
    return selection.map();
}

// How many of these choices keep their dimension.
template <typename... Choice>
constexpr dimension_type ranges_among() {
    return total(
        dimension_type(std::is_same<Choice, Domain<1>>::value || std::is_same<Choice, whole_domain_type>::value)...);
}

template <dimension_type K, typename... Choice>
Affine<ranges_among<Choice...>(), K> chosen(Shape<K> const& whole, Choice const&... choices) {
    Selection<ranges_among<Choice...>(), K> selection(whole);
    for (auto const* in_order : {&selection.take(choices)...}) (void)in_order;
    return selection.map();
}

template <typename Order, dimension_type D>
Affine<D, D> permuted(Shape<D> const& whole) {
    Affine<D, D> map;
    for (dimension_type d = 0; d < D; ++d) {
        map.shape[d] = whole[Order::impl_axis(d)];
        map.steps[d][Order::impl_axis(d)] = 1;
    }
    return map;
}

// Those above the main diagonal have positive offsets.
inline Affine<1, 2> diagonal(Shape<2> const& whole, index_difference_type offset) {
    Affine<1, 2> map;
    map.origin = offset < 0 ? Index<2>(0 - index_type(offset), 0) : Index<2>(0, index_type(offset));
    require_inside(map.origin, whole);
    map.shape = std::min(whole[0] - map.origin[0], whole[1] - map.origin[1]);
    map.steps[0][0] = map.steps[0][1] = 1;
    return map;
}

// A vector that runs along one dimension of a matrix, and repeats along the other.
inline Affine<2, 1> repeated(Shape<2> const& shape, dimension_type along) {
    Affine<2, 1> map;
    map.shape = shape;
    map.steps[along][0] = 1;
    return map;
}

}  // namespace impl
}  // namespace vsip
