// Indices, and evenly spaced sets of them.

#pragma once

#include <algorithm>
#include <string>

#include "support.hpp"

namespace vsip {

template <dimension_type D>
class Index : public impl::Dimensioned<D> {
  public:
    Index() : steps_() {}
    Index(index_type i) : steps_{i} { static_assert(D == 1, "it needs a step for each dimension"); }
    Index(index_type i, index_type j) : steps_{i, j} { static_assert(D == 2, "it needs a step for each dimension"); }
    Index(index_type i, index_type j, index_type k) : steps_{i, j, k} {}

    index_type operator[](dimension_type d) const { return steps_[d]; }
    index_type& operator[](dimension_type d) { return steps_[d]; }

  private:
    index_type steps_[D];
};

template <dimension_type D>
bool operator==(Index<D> const& a, Index<D> const& b) {
    for (dimension_type d = 0; d < D; ++d) {
        if (a[d] != b[d]) return false;
    }
    return true;
}

template <dimension_type D>
bool operator!=(Index<D> const& a, Index<D> const& b) {
    return !(a == b);
}

template <dimension_type D>
class Domain;

template <>
class Domain<1> : public impl::Dimensioned<1> {
  public:
    Domain(index_type first, stride_type stride, length_type length)
        : first_(first), stride_(stride), length_(length) {}
    Domain(length_type length = 0) : Domain(0, 1, length) {}

    bool element_conformant(Domain const& other) const { return length_ == other.length_; }
    bool product_conformant(Domain<2> const& /*other*/) const { return false; }

    Domain const& operator[](dimension_type /*d*/) const { return *this; }
    Domain& impl_axis(dimension_type /*d*/) { return *this; }
    index_type first() const { return first_; }
    stride_type stride() const { return stride_; }
    length_type length() const { return length_; }
    length_type size() const { return length_; }

  private:
    index_type first_;
    stride_type stride_;
    length_type length_;
};

template <dimension_type D>
class Domain : public impl::Dimensioned<D> {
  public:
    Domain() = default;
    Domain(Domain<1> const& i, Domain<1> const& j) : axes_{i, j} {
        static_assert(D == 2, "it needs a Domain<1> for each dimension");
    }
    Domain(Domain<1> const& i, Domain<1> const& j, Domain<1> const& k) : axes_{i, j, k} {}

    bool element_conformant(Domain const& other) const {
        for (dimension_type d = 0; d < D; ++d) {
            if (!axes_[d].element_conformant(other[d])) return false;
        }
        return true;
    }

    template <dimension_type E>
    bool product_conformant(Domain<E> const& other) const {
        return D == 2 && axes_[1].element_conformant(other[0]);
    }

    Domain<1> const& operator[](dimension_type d) const { return axes_[d]; }
    Domain<1>& impl_axis(dimension_type d) { return axes_[d]; }
    length_type size() const { return axes_[0].size() * axes_[1].size() * (D == 3 ? axes_[D - 1].size() : 1); }

  private:
    Domain<1> axes_[D];
};

namespace impl {

// The least and the greatest index of a range that has some, and how many differ.
inline Index<3> members(Domain<1> const& range) {
    index_type const last = range.first() + index_type(range.stride()) * (range.length() - 1);
    return {std::min(range.first(), last), std::max(range.first(), last), range.stride() == 0 ? 1 : range.length()};
}

}  // namespace impl

// Whether they have the same indices, in any order.
template <dimension_type D>
bool operator==(Domain<D> const& a, Domain<D> const& b) {
    if (a.size() == 0 || b.size() == 0) return a.size() == b.size();
    for (dimension_type d = 0; d < D; ++d) {
        if (impl::members(a[d]) != impl::members(b[d])) return false;
    }
    return true;
}

template <dimension_type D>
bool operator!=(Domain<D> const& a, Domain<D> const& b) {
    return !(a == b);
}

namespace impl {

// Shifts each axis, and scales its stride by a ratio.
template <dimension_type D>
Domain<D> adjusted(Domain<D> domain, index_difference_type shift, stride_scalar_type times, stride_scalar_type over) {
    require(over != 0, "a domain's stride cannot be divided by 0");
    for (dimension_type d = 0; d < D; ++d) {
        stride_type const stride = domain[d].stride() * stride_type(times) / stride_type(over);
        domain.impl_axis(d) = Domain<1>(domain[d].first() + index_type(shift), stride, domain[d].length());
    }
    return domain;
}

}  // namespace impl

template <dimension_type D>
Domain<D> operator+(Domain<D> const& domain, index_difference_type shift) {
    return impl::adjusted(domain, shift, 1, 1);
}

template <dimension_type D>
Domain<D> operator+(index_difference_type shift, Domain<D> const& domain) {
    return domain + shift;
}

template <dimension_type D>
Domain<D> operator-(Domain<D> const& domain, index_difference_type shift) {
    return domain + -shift;
}

template <dimension_type D>
Domain<D> operator*(Domain<D> const& domain, stride_scalar_type factor) {
    return impl::adjusted(domain, 0, factor, 1);
}

template <dimension_type D>
Domain<D> operator*(stride_scalar_type factor, Domain<D> const& domain) {
    return domain * factor;
}

template <dimension_type D>
Domain<D> operator/(Domain<D> const& domain, stride_scalar_type divisor) {
    return impl::adjusted(domain, 0, 1, divisor);
}

namespace impl {

// The length of each dimension.
template <dimension_type D>
using Shape = Index<D>;

template <dimension_type D>
Shape<D> shape_of(Domain<D> const& domain) {
    Shape<D> shape;
    for (dimension_type d = 0; d < D; ++d) shape[d] = domain[d].length();
    return shape;
}

template <dimension_type D>
Domain<D> domain_of(Shape<D> const& shape) {
    Domain<D> domain;
    for (dimension_type d = 0; d < D; ++d) domain.impl_axis(d) = shape[d];
    return domain;
}

// The number of elements. One that overflows is more than any memory holds.
template <dimension_type D>
length_type count(Shape<D> const& shape) {
    length_type product = shape[0];
    for (dimension_type d = 1; d < D; ++d) {
        if (__builtin_mul_overflow(product, shape[d], &product)) raise(std::bad_alloc());
    }
    return product;
}

// The index of the element at `position`, counting row by row.
template <dimension_type D>
Index<D> index_at(index_type position, Shape<D> const& shape) {
    Index<D> index;
    for (dimension_type d = D; d-- > 0; position /= shape[d]) index[d] = position % shape[d];
    return index;
}

template <dimension_type D>
std::string describe(Index<D> const& steps, char const* separator) {
    std::string text = std::to_string(steps[0]);
    for (dimension_type d = 1; d < D; ++d) text += separator + std::to_string(steps[d]);
    return text;
}

template <dimension_type D>
[[noreturn]] VSIP_IMPL_COLD void outside(Index<D> index, Shape<D> const& shape) {
    misuse("index (" + describe(index, ", ") + ") is outside a view of " + describe(shape, " x ") + " elements");
}

template <dimension_type D>
VSIP_IMPL_INLINE void require_inside(Index<D> const& index, Shape<D> const& shape) {
    if (index[0] >= shape[0] || index[D / 2] >= shape[D / 2] || index[D - 1] >= shape[D - 1]) outside(index, shape);
}

template <dimension_type D>
[[noreturn]] VSIP_IMPL_COLD void wrong_shape(char const* what, Shape<D> given, Shape<D> needed) {
    misuse(std::string("the sizes differ: ") + what + " has " + describe(given, " x ") + " elements, and needs " +
           describe(needed, " x "));
}

template <dimension_type D>
void require_shape(char const* what, Shape<D> const& given, Shape<D> const& needed) {
    if (given != needed) wrong_shape(what, given, needed);
}

// Visits the indices row by row.
template <typename Visit>
VSIP_IMPL_INLINE void for_each_index(Shape<1> shape, Visit visit) {
    for (index_type i = 0; i < shape[0]; ++i) visit(Index<1>(i));
}

template <typename Visit>
VSIP_IMPL_INLINE void for_each_index(Shape<2> shape, Visit visit) {
    for (index_type i = 0; i < shape[0]; ++i) {
        for (index_type j = 0; j < shape[1]; ++j) visit(Index<2>(i, j));
    }
}

template <typename Visit>
VSIP_IMPL_INLINE void for_each_index(Shape<3> shape, Visit visit) {
    for (index_type i = 0; i < shape[0]; ++i) {
        for (index_type j = 0; j < shape[1]; ++j) {
            for (index_type k = 0; k < shape[2]; ++k) visit(Index<3>(i, j, k));
        }
    }
}

}  // namespace impl
}  // namespace vsip
