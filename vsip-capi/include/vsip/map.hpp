// Maps, at the parallel supplement's level 0: there is one processor, and it holds the only subblock, however many a
// map asks for.

#pragma once

#include "impl/core.hpp"

namespace vsip {
namespace impl {

class Distribution {
  public:
    Distribution(distribution_type kind, length_type subblocks, length_type contiguity)
        : kind_(kind), subblocks_(subblocks), contiguity_(contiguity) {
        require(subblocks > 0, "a distribution needs at least one subblock");
    }

    distribution_type distribution() const { return kind_; }
    length_type num_subblocks() const { return subblocks_; }
    length_type cyclic_contiguity() const { return contiguity_; }

  private:
    distribution_type kind_;
    length_type subblocks_;
    length_type contiguity_;
};

}  // namespace impl

struct Block_dist : impl::Distribution {
    Block_dist(length_type subblocks = 1) : Distribution(block, subblocks, 0) {}
};

struct Cyclic_dist : impl::Distribution {
    Cyclic_dist(length_type subblocks = 1, length_type contiguity = 1) : Distribution(cyclic, subblocks, contiguity) {}
};

struct Whole_dist : impl::Distribution {
    Whole_dist(length_type /*subblocks*/ = 1) : Distribution(whole, 1, 0) {}
};

template <typename Dim0 = Block_dist, typename Dim1 = Block_dist, typename Dim2 = Block_dist>
class Map : public impl::Single_subblock {
  public:
    Map(Dim0 const& d0 = Dim0(), Dim1 const& d1 = Dim1(), Dim2 const& d2 = Dim2()) : axes_{d0, d1, d2} {}

    template <typename T, typename Block>
    Map(const_Vector<T, Block> const& /*processors*/, Dim0 const& d0 = Dim0(), Dim1 const& d1 = Dim1(),
        Dim2 const& d2 = Dim2())
        : Map(d0, d1, d2) {}

    distribution_type distribution(dimension_type d) const { return axis(d).distribution(); }
    length_type cyclic_contiguity(dimension_type d) const { return axis(d).cyclic_contiguity(); }

  private:
    impl::Distribution const& axis(dimension_type d) const {
        impl::require(d < VSIP_MAX_DIMENSION, "the map has no such dimension");
        return axes_[d];
    }

    impl::Distribution axes_[VSIP_MAX_DIMENSION];
};

template <dimension_type D>
class Replicated_map : public Local_map {
  public:
    Replicated_map() {}  // NOLINT(modernize-use-equals-default): a const map then needs no initialiser.

    template <typename T, typename Block>
    Replicated_map(const_Vector<T, Block> const& /*processors*/) {}
};

}  // namespace vsip

#include "parallel.hpp"
