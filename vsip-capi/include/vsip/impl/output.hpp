// Prints indices, domains and views. The standard has none of these.

#pragma once

#include <ostream>

#include "tensor.hpp"

namespace vsip {

template <dimension_type D>
std::ostream& operator<<(std::ostream& out, Index<D> const& index) {
    return out << '(' << impl::describe(index, ", ") << ')';
}

template <dimension_type D>
std::ostream& operator<<(std::ostream& out, Domain<D> const& domain) {
    for (dimension_type d = 0; d < D; ++d) {
        out << (d > 0 ? " x (" : "(") << domain[d].first() << ", " << domain[d].stride() << ", " << domain[d].length()
            << ')';
    }
    return out;
}

// A line for each row, and an empty one between planes. It takes the base of the views, so that a program's own
// operator for a view is the better match.
template <dimension_type D, typename T, typename Block>
std::ostream& operator<<(std::ostream& out, impl::View<D, T, Block> const& view) {
    std::streamsize const width = out.width(0);
    impl::for_each_index(view.impl_shape(), [&](Index<D> const& index) {
        if (index != Index<D>()) out << (index[D - 1] > 0 ? " " : D < 3 || index[D / 2] > 0 ? "\n" : "\n\n");
        out.width(width);
        out << view.impl_handle().at(index);
    });
    return out;
}

}  // namespace vsip
