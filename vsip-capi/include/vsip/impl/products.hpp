// Products of vectors and matrices, and the other functions of the standard's matrix and vector clause.

#pragma once

#include "reductions.hpp"

namespace vsip {

enum mat_op_type { mat_ntrans, mat_trans, mat_herm, mat_conj };
enum product_side_type { mat_lside, mat_rside };
enum storage_type { qrd_nosaveq, qrd_saveq1, qrd_saveq, svd_uvnos, svd_uvpart, svd_uvfull };

namespace impl {

template <typename A, typename B>
using Product_type = typename Promotion<typename A::value_type, typename B::value_type>::type;

template <typename A, typename B>
using Product = Const_view<A::dim + B::dim - 2, Product_type<A, B>>;

inline Shape<1> product_shape(Shape<1> const& /*row*/, Shape<2> const& b) { return b[1]; }
inline Shape<1> product_shape(Shape<2> const& a, Shape<1> const& /*column*/) { return a[0]; }
inline Shape<2> product_shape(Shape<2> const& a, Shape<2> const& b) { return {a[0], b[1]}; }

// Adds the terms in order.
template <typename T, typename A, typename B, typename Target>
void multiply_on_host(A const& a, B const& b, Target const& target) {
    length_type const depth = b.shape()[0];
    length_type const size = count(target.shape());
    length_type const columns = B::dim == 2 ? b.shape()[B::dim - 1] : 1;
    Buffer<T> left(count(a.shape()));
    Buffer<T> right(count(b.shape()));
    Buffer<T> sums(size);
    impl::copy_out(a, left.data());
    impl::copy_out(b, right.data());
    std::fill_n(sums.data(), size, T());
    for (index_type i = 0; i * columns < size; ++i) {
        T* const line = sums.data() + i * columns;
        for (index_type k = 0; k < depth; ++k) {
            T const factor = left.data()[i * depth + k];
            T const* const terms = right.data() + k * columns;
            for (index_type j = 0; j < columns; ++j)
                line[j] = impl::convert<T>(op::Add()(line[j], impl::convert<T>(impl::times(factor, terms[j]))));
        }
    }
    impl::copy_in(sums.data(), target);
}

template <typename A, typename B>
Product<A, B> multiply(A const& a, B const& b) {
    using T = Product_type<A, B>;
    dimension_type const rank = A::dim + B::dim - 2;
    length_type const depth = a.size(A::dim - 1);
    if (b.size(0) != depth) {
        misuse("the sizes of a product do not fit: " + describe(a.impl_shape(), " x ") + " times " +
               describe(b.impl_shape(), " x "));
    }
    Shape<rank> const shape = product_shape(a.impl_shape(), b.impl_shape());
    Place const place = a.impl_handle().place() + b.impl_handle().place();
    if ((kind_of<T>() & fields) == 0 || depth == 0 || is_small(place, count(shape), depth)) {
        Product<A, B> product(From_handle(), {Adopted(), new Dense<rank, T>(domain_of(shape))});
        multiply_on_host<T>(a.impl_handle(), b.impl_handle(), product.impl_handle());
        return product;
    }
    bool const is_far = place.is_far || belongs_far<T>(count(shape));
    Value const left = value_as<T>(a.impl_handle(), is_far);
    return result<rank, T>(own(library::vsip_cxx_product(left.get(), value_as<T>(b.impl_handle(), is_far).get())));
}

// A matrix in the form that a `mat_op_type` names.
template <mat_op_type Form>
using As = std::integral_constant<mat_op_type, Form>;

template <typename M>
M in_form(As<mat_ntrans> /*form*/, M const& m) {
    return m;
}

template <typename M>
auto in_form(As<mat_trans> /*form*/, M const& m) VSIP_IMPL_RETURNS(m.transpose());

template <typename M>
auto in_form(As<mat_conj> /*form*/, M const& m) VSIP_IMPL_RETURNS(vsip::conj(m));

template <typename M>
auto in_form(As<mat_herm> /*form*/, M const& m) VSIP_IMPL_RETURNS(vsip::conj(m.transpose()));

// `c = alpha * term + beta * c`. If `beta` is 0 then `c` is not read, and may hold anything.
template <typename Alpha, typename Term, typename Beta, typename Target>
void accumulate(Alpha const& alpha, Term const& term, Beta const& beta, Target& c) {
    if (beta != Beta()) {
        c = alpha * term + beta * c;
    } else if (alpha != Alpha(1)) {
        c = alpha * term;
    } else {
        c = term;
    }
}

template <typename V>
auto as_rows(V const& v, length_type rows) VSIP_IMPL_RETURNS(v.impl_select(repeated({rows, v.size()}, 1)));

template <typename V>
auto as_columns(V const& v, length_type columns) VSIP_IMPL_RETURNS(v.impl_select(repeated({v.size(), columns}, 0)));

template <dimension_type Order, typename M>
M const& require_order(M const& m) {
    require_shape("the first factor", m.impl_shape(), Shape<2>(Order, Order));
    return m;
}

}  // namespace impl

template <typename T0, typename Block0, typename T1, typename Block1>
typename Promotion<T0, T1>::type dot(const_Vector<T0, Block0> const& v, const_Vector<T1, Block1> const& w) {
    return vsip::sumval(v * w);
}

template <typename T0, typename Block0, typename T1, typename Block1>
typename Promotion<T0, T1>::type cvjdot(const_Vector<T0, Block0> const& v, const_Vector<T1, Block1> const& w) {
    return vsip::sumval(vsip::jmul(v, w));
}

template <typename T, typename Block>
auto trans(const_Matrix<T, Block> const& m) VSIP_IMPL_RETURNS(m.transpose());

template <typename T, typename Block>
auto herm(const_Matrix<T, Block> const& m) VSIP_IMPL_RETURNS(vsip::conj(m.transpose()));

template <typename A, typename B, impl::If<(A::dim + B::dim > 2 && A::dim < 3 && B::dim < 3)> = 0>
impl::Product<A, B> prod(A const& a, B const& b) {
    return impl::multiply(a, b);
}

template <typename A, typename B>
auto prod3(A const& a, B const& b) VSIP_IMPL_RETURNS(vsip::prod(impl::require_order<3>(a), b));

template <typename A, typename B>
auto prod4(A const& a, B const& b) VSIP_IMPL_RETURNS(vsip::prod(impl::require_order<4>(a), b));

template <typename A, typename B>
auto prodt(A const& a, B const& b) VSIP_IMPL_RETURNS(vsip::prod(a, vsip::trans(b)));

template <typename A, typename B>
auto prodh(A const& a, B const& b) VSIP_IMPL_RETURNS(vsip::prod(a, vsip::herm(b)));

template <typename A, typename B>
auto prodj(A const& a, B const& b) VSIP_IMPL_RETURNS(vsip::prod(a, vsip::conj(b)));

template <mat_op_type OpA, mat_op_type OpB, typename Alpha, typename A, typename B, typename Beta, typename T,
          typename Block>
void gemp(Alpha alpha, A const& a, B const& b, Beta beta, Matrix<T, Block> c) {
    impl::accumulate(alpha, vsip::prod(impl::in_form(impl::As<OpA>(), a), impl::in_form(impl::As<OpB>(), b)), beta, c);
}

template <mat_op_type OpA, typename Alpha, typename A, typename Beta, typename T, typename Block>
void gems(Alpha alpha, A const& a, Beta beta, Matrix<T, Block> c) {
    impl::accumulate(alpha, impl::in_form(impl::As<OpA>(), a), beta, c);
}

// `v` times each row of `m`, or each column.
template <dimension_type Lines, typename T0, typename Block0, typename T1, typename Block1>
auto vmmul(const_Vector<T0, Block0> const& v, const_Matrix<T1, Block1> const& m) -> decltype(impl::as_rows(v, 0) * m) {
    static_assert(Lines == row || Lines == col, "vmmul goes by `row` or by `col`");
    impl::require_shape<1>("the vector of vmmul", v.size(), m.size(1 - Lines));
    return v.impl_select(impl::repeated(m.impl_shape(), 1 - Lines)) * m;
}

// Element (i, j) is `alpha * v(i) * conj(w(j))`.
template <typename Alpha, typename T1, typename Block1, typename T2, typename Block2>
auto outer(Alpha alpha, const_Vector<T1, Block1> const& v, const_Vector<T2, Block2> const& w)
    VSIP_IMPL_RETURNS(vsip::jmul(alpha* impl::as_columns(v, w.size()), impl::as_rows(w, v.size())));

// Element (i, j) is `alpha * v(j) * w(i)`.
template <typename Alpha, typename T1, typename Block1, typename T2, typename Block2>
auto kron(Alpha alpha, const_Vector<T1, Block1> const& v, const_Vector<T2, Block2> const& w)
    VSIP_IMPL_RETURNS(alpha* impl::as_rows(v, w.size()) * impl::as_columns(w, v.size()));

template <typename Alpha, typename T1, typename Block1, typename T2, typename Block2>
const_Matrix<typename impl::Promoted<Alpha, T1, T2>::type> kron(Alpha alpha, const_Matrix<T1, Block1> const& a,
                                                                const_Matrix<T2, Block2> const& b) {
    using T = typename impl::Promoted<Alpha, T1, T2>::type;
    if (!impl::In_library<T>::value) {
        Matrix<T> product(a.size(0) * b.size(0), a.size(1) * b.size(1));
        impl::for_each_index(a.impl_shape(), [&](Index<2> const& at) {
            product(Domain<1>(at[0] * b.size(0), 1, b.size(0)), Domain<1>(at[1] * b.size(1), 1, b.size(1))) =
                vsip::mul(alpha, a.get(at[0], at[1])) * b;
        });
        return product;
    }
    bool const is_far = impl::any_is_far(a, b) || impl::belongs_far<T>(a.size() * b.size());
    impl::Value const left = impl::value_as<T>((alpha * a).impl_handle(), is_far);
    impl::Value const right = impl::value_as<T>(b.impl_handle(), is_far);
    return impl::result<2, T>(impl::own(impl::library::vsip_cxx_kronecker(left.get(), right.get())));
}

// Along each row, or down each column. A vector ignores `Lines`.
template <dimension_type Lines = row, typename Source, typename Target>
void cumsum(Source const& source, Target target) {
    using T = typename Source::value_type;
    dimension_type const axis = Source::dim == 2 && Lines == col ? 0 : Source::dim - 1;
    impl::require_shape("the result of cumsum", target.impl_shape(), source.impl_shape());
    if (!impl::is_for_host(source.impl_handle(), target.impl_handle().place())) {
        impl::Value const terms = impl::value_as<impl::Wide<T>>(source.impl_handle(), impl::any_is_far(source, target));
        return impl::deliver<impl::Wide<T>>(impl::own(impl::library::vsip_cxx_running_sum(terms.get(), axis)), target,
                                            "the result of cumsum");
    }
    impl::Buffer<impl::Wide<T>> buffer(source.size());
    impl::Wide<T>* sum = buffer.data();
    impl::copy_out(source.impl_handle(), sum);
    stride_type const step = impl::packed(source.impl_shape()).steps[axis][0];
    impl::for_each_index(source.impl_shape(), [&](Index<Source::dim> const& index) {
        if (index[axis] > 0) *sum += sum[-step];
        target.impl_handle().set(index, impl::convert<typename Target::value_type>(*sum++));
    });
}

// `w(k) = v(k) * exp(j * (k * nu + phi))`, with the phase in double precision. It returns the `phi` that carries on.
template <typename T0, typename Block0, typename Nu, typename Phi, typename Part, typename Block1>
Nu modulate(const_Vector<T0, Block0> const& v, Nu nu, Phi phi, Vector<complex<Part>, Block1> w) {
    w = v * view_cast<complex<Part>>(euler(impl::view_of(impl::Counting(v.size())) * double(nu) + double(phi)));
    return Nu(double(v.size()) * double(nu) + double(phi));
}

}  // namespace vsip
