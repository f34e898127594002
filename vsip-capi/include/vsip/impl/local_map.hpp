// The one processor that a program has, and the map of a block that is not distributed.

#pragma once

#include "support.hpp"

namespace vsip {

using processor_type = int;
using processor_difference_type = int;
using subblock_type = index_type;
using subblock_difference_type = index_difference_type;

enum distribution_type { block, cyclic, whole, other };

processor_type const no_processor = -1;
index_type const no_subblock = index_type(-1);

inline length_type num_processors() { return 1; }
inline processor_type local_processor() { return 0; }
inline index_type local_processor_index() { return 0; }

class Local_map;

template <dimension_type D = 1, typename T = VSIP_DEFAULT_VALUE_TYPE, typename Order = tuple<>,
          typename Map = Local_map>
class Dense;

template <typename T = VSIP_DEFAULT_VALUE_TYPE, typename Block = Dense<1, T>>
class const_Vector;

namespace impl {

// What every map says, since the only processor holds the only subblock.
class Single_subblock {
  public:
    using processor_iterator = processor_type const*;

    length_type num_subblocks(dimension_type /*d*/ = 0) const { return 1; }
    length_type num_processors() const { return 1; }
    index_type subblock(processor_type processor = 0) const { return processor == 0 ? 0 : no_subblock; }

    // It is a template only because a vector is not yet complete here.
    template <typename Processors = const_Vector<processor_type>>
    Processors processor_set() const {
        return Processors(1, local_processor());
    }

    processor_iterator processor_begin(index_type /*subblock*/) const {
        static processor_type const only[] = {0};
        return only;
    }
    processor_iterator processor_end(index_type subblock) const {
        return processor_begin(subblock) + (subblock == 0 ? 1 : 0);
    }

    // The standard's text spells them so.
    processor_iterator processors_begin(index_type subblock) const { return processor_begin(subblock); }
    processor_iterator processors_end(index_type subblock) const { return processor_end(subblock); }
};

}  // namespace impl

class Local_map : public impl::Single_subblock {
  public:
    distribution_type distribution(dimension_type /*d*/) const { return whole; }
    length_type cyclic_contiguity(dimension_type /*d*/) const { return 0; }
};

}  // namespace vsip
