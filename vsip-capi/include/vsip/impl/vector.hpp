// Views of one dimension.

#pragma once

#include "view.hpp"

namespace vsip {

template <typename T, typename Block>
class const_Vector : public impl::View<1, T, Block> {
    using Base = impl::View<1, T, Block>;
    using Map = typename Block::map_type;
    using Handle = typename Base::impl_handle_type;

  public:
    const_Vector(length_type length, T const& value, Map const& map = Map())
        : Base({}, Base::allocate(length, value, map)) {}
    explicit const_Vector(length_type length, Map const& map = Map()) : Base({}, Base::allocate(length, map)) {}
    const_Vector(Block const& block) : Base({}, Handle(block)) {}
    const_Vector(impl::From_handle tag, Handle handle) : Base(tag, std::move(handle)) {}

    // From another type of view, it allocates and copies.
    template <typename T0, typename Block0>
    const_Vector(const_Vector<T0, Block0> const& source) : Base({}, Base::copy_of(source)) {}

    length_type length() const { return this->size(); }

    using Base::get;
    using Base::operator();
    VSIP_IMPL_INLINE T get(index_type i) const { return this->impl_handle().at(Index<1>(i)); }
    VSIP_IMPL_INLINE T operator()(index_type i) const { return get(i); }
    const_Vector const& operator()(whole_domain_type /*all*/) const { return *this; }
};

template <typename T, typename Block>
class Vector : public impl::Writable<Vector<T, Block>, const_Vector<T, Block>> {
    using Base = impl::Writable<Vector, const_Vector<T, Block>>;
    using Reference = impl::Reference<typename Base::impl_handle_type>;

  public:
    using Base::Base;
    Vector(const_Vector<T, Block> const& source) : Base(impl::From_handle(), Base::copy_of(source)) {}

    using Base::operator=;
    using Base::operator();
    VSIP_IMPL_INLINE void put(index_type i, T const& value) const { this->impl_handle().set(Index<1>(i), value); }
    VSIP_IMPL_INLINE Reference operator()(index_type i) { return impl::refer(this->impl_handle(), Index<1>(i)); }
    Vector& operator()(whole_domain_type /*all*/) { return *this; }
    Vector const& operator()(whole_domain_type /*all*/) const { return *this; }
};

inline const_Vector<processor_type> processor_set() { return Local_map().processor_set(); }

}  // namespace vsip
