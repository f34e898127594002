// Views of two dimensions.

#pragma once

#include "vector.hpp"

namespace vsip {

template <typename T, typename Block>
class const_Matrix : public impl::View<2, T, Block> {
    using Base = impl::View<2, T, Block>;
    using Map = typename Block::map_type;
    using Handle = typename Base::impl_handle_type;
    using Line = typename Base::template impl_const_part<1>;

  public:
    using row_type = Line;
    using col_type = Line;
    using diag_type = Line;
    using transpose_type = typename Base::const_subview_type;
    using const_row_type = Line;
    using const_col_type = Line;
    using const_diag_type = Line;
    using const_transpose_type = transpose_type;

    const_Matrix(length_type rows, length_type columns, T const& value, Map const& map = Map())
        : Base({}, Base::allocate({rows, columns}, value, map)) {}
    const_Matrix(length_type rows, length_type columns, Map const& map = Map())
        : Base({}, Base::allocate({rows, columns}, map)) {}
    const_Matrix(Block const& block) : Base({}, Handle(block)) {}
    const_Matrix(impl::From_handle tag, Handle handle) : Base(tag, std::move(handle)) {}

    template <typename T0, typename Block0>
    const_Matrix(const_Matrix<T0, Block0> const& source) : Base({}, Base::copy_of(source)) {}

    using Base::get;
    using Base::operator();
    VSIP_IMPL_INLINE T get(index_type i, index_type j) const { return this->impl_handle().at(Index<2>(i, j)); }
    VSIP_IMPL_INLINE T operator()(index_type i, index_type j) const { return get(i, j); }

    // Each choice is an index, a `Domain<1>` or `whole_domain`.
    template <typename A, typename B, dimension_type E = impl::ranges_among<A, B>(), impl::If<(E > 0)> = 0>
    typename Base::template impl_const_part<E> operator()(A i, B j) const {
        return this->impl_select(impl::chosen(this->impl_shape(), i, j));
    }

    Line row(index_type i) const { return (*this)(i, whole_domain); }
    Line col(index_type j) const { return (*this)(whole_domain, j); }
    Line diag(index_difference_type offset = 0) const {
        return this->impl_select(impl::diagonal(this->impl_shape(), offset));
    }
    transpose_type transpose() const { return this->impl_select(impl::permuted<col2_type>(this->impl_shape())); }
};

template <typename T, typename Block>
class Matrix : public impl::Writable<Matrix<T, Block>, const_Matrix<T, Block>> {
    using Base = impl::Writable<Matrix, const_Matrix<T, Block>>;
    using Reference = impl::Reference<typename Base::impl_handle_type>;
    using Line = typename Base::template impl_mutable_part<1>;

  public:
    using row_type = Line;
    using col_type = Line;
    using diag_type = Line;
    using transpose_type = typename Base::subview_type;

    using Base::Base;
    Matrix(const_Matrix<T, Block> const& source) : Base(impl::From_handle(), Base::copy_of(source)) {}

    using Base::operator=;
    using Base::operator();
    VSIP_IMPL_INLINE void put(index_type i, index_type j, T const& value) const {
        this->impl_handle().set(Index<2>(i, j), value);
    }
    VSIP_IMPL_INLINE Reference operator()(index_type i, index_type j) {
        return impl::refer(this->impl_handle(), Index<2>(i, j));
    }

    template <typename A, typename B, dimension_type E = impl::ranges_among<A, B>(), impl::If<(E > 0)> = 0>
    typename Base::template impl_mutable_part<E> operator()(A i, B j) {
        return this->select(impl::chosen(this->impl_shape(), i, j));
    }

    using Base::col;
    using Base::diag;
    using Base::row;
    using Base::transpose;
    Line row(index_type i) { return (*this)(i, whole_domain); }
    Line col(index_type j) { return (*this)(whole_domain, j); }
    Line diag(index_difference_type offset = 0) { return this->select(impl::diagonal(this->impl_shape(), offset)); }
    transpose_type transpose() { return this->select(impl::permuted<col2_type>(this->impl_shape())); }
};

}  // namespace vsip
