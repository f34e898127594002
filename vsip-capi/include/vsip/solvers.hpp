// Factorisations and solvers. None changes the matrix that it is given, or needs it afterwards.

#pragma once

#include <memory>
#include <string>

#include "math.hpp"

namespace vsip {

enum mat_uplo { lower, upper };

namespace impl {

// What a solver last made, or why it has nothing. It never changes, so copies share it.
template <typename Object>
class Outcome {
  public:
    // Takes what the library has made. Any failure but that of the computation is thrown.
    bool keep(Object* made) {
        object_ = Owned<Object>(made);
        if (made == nullptr) raise_failure(&cause_);
        return made != nullptr;
    }

    explicit operator bool() const { return object_ != nullptr; }

    Object const* get() const {
        if (!object_) raise(computation_error("vsip: " + cause_));
        return object_.get();
    }

  private:
    std::shared_ptr<Object> object_;
    std::string cause_ = "no matrix has been decomposed";
};

template <typename T>
class Factorisation {
    static_assert((kind_of<T>() & fields) != 0, "solvers take float or double, or complex");

  public:
    Factorisation(length_type rows, length_type columns) : shape_(rows, columns) {
        require(columns > 0, "a matrix to decompose cannot have 0 elements");
        require(rows >= columns, "a matrix to decompose cannot have fewer rows than columns");
    }

    Shape<2> const& shape() const { return shape_; }
    explicit operator bool() const { return bool(factors_); }

    template <typename Source>
    bool compute(library::Method method, Source const& matrix) {
        require_shape("the matrix to decompose", matrix.impl_shape(), shape_);
        return factors_.keep(library::vsip_cxx_factor(value_as<T>(matrix.impl_handle()).get(), method));
    }

    // Does the task with a `form` of the factor, on `sides`, which must have so many rows.
    template <typename Source>
    Matrix<T> apply(library::Task task, mat_op_type form, Source const& sides, length_type rows) const {
        require_shape("the right-hand side", sides.impl_shape(), Shape<2>(rows, sides.size(1)));
        bool const is_conjugated = is_complex<T>::value && (form == mat_trans || form == mat_conj);
        Value given = value_as<T>(sides.impl_handle());
        if (is_conjugated) given = op::Conj::lower(given);
        Value const found =
            own(library::vsip_cxx_solve(factors_.get(), task, form == mat_trans || form == mat_herm, given.get()));
        return is_conjugated ? result<2, T>(op::Conj::lower(found)) : result<2, T>(found);
    }

  private:
    Shape<2> shape_;
    Outcome<library::Factors> factors_;
};

constexpr bool transposes(mat_op_type form) { return form == mat_trans || form == mat_herm; }

}  // namespace impl

// In each solver, a call that returns its result throws `computation_error` if the last decomposition failed, and one
// that takes a destination returns false. Both exist whatever `Return` is.
template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type Return = by_value>
class lud {
  public:
    lud(length_type length) : factors_(length, length) {}

    length_type length() const { return factors_.shape()[0]; }

    template <typename Block>
    bool decompose(const_Matrix<T, Block> const& a) {
        return factors_.compute(impl::library::Method::lu, a);
    }

    template <mat_op_type Form = mat_ntrans, typename Block>
    Matrix<T> solve(const_Matrix<T, Block> const& b) const {
        return factors_.apply(impl::library::Task::solve, Form, b, length());
    }

    template <mat_op_type Form = mat_ntrans, typename Block0, typename Block1>
    bool solve(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const {
        if (factors_) x = solve<Form>(b);
        return bool(factors_);
    }

  private:
    impl::Factorisation<T> factors_;
};

template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type Return = by_value>
class chold {
  public:
    chold(mat_uplo uplo, length_type length) : factors_(length, length), uplo_(uplo) {}

    length_type length() const { return factors_.shape()[0]; }
    mat_uplo uplo() const { return uplo_; }

    template <typename Block>
    bool decompose(const_Matrix<T, Block> const& a) {
        impl::library::Method const method = impl::library::Method::cholesky;
        return uplo_ == lower ? factors_.compute(method, a) : factors_.compute(method, vsip::herm(a));
    }

    template <typename Block>
    Matrix<T> solve(const_Matrix<T, Block> const& b) const {
        return factors_.apply(impl::library::Task::solve, mat_ntrans, b, length());
    }

    template <typename Block0, typename Block1>
    bool solve(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const {
        if (factors_) x = solve(b);
        return bool(factors_);
    }

  private:
    impl::Factorisation<T> factors_;
    mat_uplo uplo_;
};

template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type Return = by_value>
class qrd {
    using Task = impl::library::Task;

  public:
    qrd(length_type rows, length_type columns, storage_type storage) : factors_(rows, columns), storage_(storage) {
        impl::require(storage <= qrd_saveq, "the storage of a qrd is qrd_nosaveq, qrd_saveq1 or qrd_saveq");
    }

    length_type rows() const { return factors_.shape()[0]; }
    length_type columns() const { return factors_.shape()[1]; }
    storage_type qstorage() const { return storage_; }

    template <typename Block>
    bool decompose(const_Matrix<T, Block> const& a) {
        return factors_.compute(impl::library::Method::qr, a);
    }

    template <mat_op_type Form, product_side_type Side, typename Block>
    Matrix<T> prodq(const_Matrix<T, Block> const& c) const {
        // A product on the right is the transpose of one on the left.
        mat_op_type const turned[] = {mat_trans, mat_ntrans, mat_conj, mat_herm};
        return Side == mat_lside ? q_times(Form, c) : Matrix<T>(q_times(turned[Form], c.transpose()).transpose());
    }

    template <mat_op_type Form, typename Block>
    Matrix<T> rsol(const_Matrix<T, Block> const& b, T const alpha) const {
        return factors_.apply(Task::solve_with_r, Form, alpha * b, columns());
    }

    template <typename Block>
    Matrix<T> covsol(const_Matrix<T, Block> const& b) const {
        return factors_.apply(Task::solve_covariance, mat_ntrans, b, columns());
    }

    template <typename Block>
    Matrix<T> lsqsol(const_Matrix<T, Block> const& b) const {
        return factors_.apply(Task::solve, mat_ntrans, b, rows());
    }

    template <mat_op_type Form, product_side_type Side, typename Block0, typename Block1>
    bool prodq(const_Matrix<T, Block0> const& c, Matrix<T, Block1> product) const {
        if (factors_) product = prodq<Form, Side>(c);
        return bool(factors_);
    }

    template <mat_op_type Form, typename Block0, typename Block1>
    bool rsol(const_Matrix<T, Block0> const& b, T const alpha, Matrix<T, Block1> x) const {
        if (factors_) x = rsol<Form>(b, alpha);
        return bool(factors_);
    }

    template <typename Block0, typename Block1>
    bool covsol(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const {
        if (factors_) x = covsol(b);
        return bool(factors_);
    }

    template <typename Block0, typename Block1>
    bool lsqsol(const_Matrix<T, Block0> const& b, Matrix<T, Block1> x) const {
        if (factors_) x = lsqsol(b);
        return bool(factors_);
    }

  private:
    // The thin Q is the first columns of the full one.
    template <typename Source>
    Matrix<T> q_times(mat_op_type form, Source const& c) const {
        impl::require(storage_ != qrd_nosaveq, "a qrd that was made with qrd_nosaveq has no Q");
        if (storage_ == qrd_saveq) return factors_.apply(Task::multiply_by_q, form, c, rows());
        Domain<2> const thin(columns(), c.size(1));
        if (impl::transposes(form)) return factors_.apply(Task::multiply_by_q, form, c, rows())(thin);
        Matrix<T> padded(rows(), c.size(1));
        padded(thin) = c;
        return factors_.apply(Task::multiply_by_q, form, padded, rows());
    }

    impl::Factorisation<T> factors_;
    storage_type storage_;
};

template <typename T = VSIP_DEFAULT_VALUE_TYPE, return_mechanism_type Return = by_value>
class svd {
    using Real = impl::Real<T>;
    static_assert((impl::kind_of<T>() & impl::fields) != 0, "solvers take float or double, or complex");

  public:
    svd(length_type rows, length_type columns, storage_type ustorage, storage_type vstorage)
        : shape_(rows, columns), storage_{ustorage, vstorage} {
        impl::require(rows > 0 && columns > 0, "a matrix to decompose cannot have 0 elements");
        impl::require(ustorage >= svd_uvnos && vstorage >= svd_uvnos,
                      "the storage of an svd is svd_uvnos, svd_uvpart or svd_uvfull");
    }

    length_type rows() const { return shape_[0]; }
    length_type columns() const { return shape_[1]; }
    storage_type ustorage() const { return storage_[0]; }
    storage_type vstorage() const { return storage_[1]; }

    template <typename Block>
    const_Vector<Real> decompose(const_Matrix<T, Block> const& a) {
        compute(a);
        return held<1, Real>(values_);
    }

    template <typename Block0, typename Block1>
    bool decompose(const_Matrix<T, Block0> const& a, Vector<Real, Block1> values) {
        if (compute(a)) values = held<1, Real>(values_);
        return bool(values_);
    }

    template <mat_op_type Form, product_side_type Side, typename Block>
    Matrix<T> produ(const_Matrix<T, Block> const& c) const {
        return multiply<Form, Side>(0, c);
    }

    template <mat_op_type Form, product_side_type Side, typename Block>
    Matrix<T> prodv(const_Matrix<T, Block> const& c) const {
        return multiply<Form, Side>(1, c);
    }

    // The columns from `low` to `high`, both included.
    Matrix<T> u(index_type low, index_type high) const { return some_columns(0, low, high); }
    Matrix<T> v(index_type low, index_type high) const { return some_columns(1, low, high); }

    template <mat_op_type Form, product_side_type Side, typename Block0, typename Block1>
    bool produ(const_Matrix<T, Block0> const& c, Matrix<T, Block1> product) const {
        if (values_) product = produ<Form, Side>(c);
        return bool(values_);
    }

    template <mat_op_type Form, product_side_type Side, typename Block0, typename Block1>
    bool prodv(const_Matrix<T, Block0> const& c, Matrix<T, Block1> product) const {
        if (values_) product = prodv<Form, Side>(c);
        return bool(values_);
    }

    template <typename Block>
    bool u(index_type low, index_type high, Matrix<T, Block> vectors) const {
        if (values_) vectors = u(low, high);
        return bool(values_);
    }

    template <typename Block>
    bool v(index_type low, index_type high, Matrix<T, Block> vectors) const {
        if (values_) vectors = v(low, high);
        return bool(values_);
    }

  private:
    using Kept = impl::Outcome<impl::library::Value>;

    template <dimension_type D, typename Element>
    static impl::Mutable_view<D, Element> held(Kept const& kept) {
        return impl::result<D, Element>(
            impl::own(impl::library::vsip_cxx_cast(kept.get(), impl::type_code<Element>())));
    }

    template <typename Source>
    bool compute(Source const& a) {
        impl::require_shape("the matrix to decompose", a.impl_shape(), shape_);
        bool const keeps_any = storage_[0] != svd_uvnos || storage_[1] != svd_uvnos;
        bool const is_full = storage_[rows() > columns() ? 0 : 1] == svd_uvfull;
        impl::library::Value* made[2] = {nullptr, nullptr};
        impl::Value const matrix = impl::value_as<T>(a.impl_handle());
        if (!values_.keep(impl::library::vsip_cxx_svd(matrix.get(), is_full, keeps_any ? made : nullptr))) return false;
        for (dimension_type side = 0; keeps_any && side < 2; ++side) vectors_[side].keep(made[side]);
        return true;
    }

    // U for 0, and V for 1.
    Matrix<T> vectors(dimension_type side) const {
        impl::require(storage_[side] != svd_uvnos, "an svd that was made with svd_uvnos does not have those vectors");
        return held<2, T>(values_ ? vectors_[side] : values_);
    }

    template <mat_op_type Form, product_side_type Side, typename Source>
    Matrix<T> multiply(dimension_type side, Source const& c) const {
        auto const factor = impl::in_form(impl::As<Form>(), vectors(side));
        return Side == mat_lside ? vsip::prod(factor, c) : vsip::prod(c, factor);
    }

    Matrix<T> some_columns(dimension_type side, index_type low, index_type high) const {
        impl::require(low <= high, "the first of the singular vectors comes after the last");
        return vectors(side)(whole_domain, Domain<1>(low, 1, high - low + 1));
    }

    impl::Shape<2> shape_;
    storage_type storage_[2];
    Kept values_;
    Kept vectors_[2];
};

namespace impl {

template <typename T, typename Block>
qrd<T> factored(const_Matrix<T, Block> const& a) {
    qrd<T> qr(a.size(0), a.size(1), qrd_nosaveq);
    qr.decompose(a);
    return qr;
}

}  // namespace impl

// Solves `herm(a) a x = b`.
template <typename T, typename Block0, typename Block1>
Matrix<T> covsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b) {
    return impl::factored(a).covsol(b);
}

template <typename T, typename Block0, typename Block1, typename Block2>
Matrix<T, Block2> covsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b, Matrix<T, Block2> x) {
    return x = vsip::covsol(a, b);
}

template <typename T, typename Block0, typename Block1>
Matrix<T> llsqsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b) {
    return impl::factored(a).lsqsol(b);
}

template <typename T, typename Block0, typename Block1, typename Block2>
Matrix<T, Block2> llsqsol(const_Matrix<T, Block0> const& a, const_Matrix<T, Block1> const& b, Matrix<T, Block2> x) {
    return x = vsip::llsqsol(a, b);
}

// `t` is the first row of a Hermitian Toeplitz matrix. The workspace is not used.
template <typename T, typename Block0, typename Block1, typename Block2>
const_Vector<T> toepsol(const_Vector<T, Block0> const& t, const_Vector<T, Block1> const& b,
                        const_Vector<T, Block2> const& /*work*/) {
    impl::require_shape("the right-hand side", b.impl_shape(), t.impl_shape());
    bool const is_far = impl::any_is_far(t, b);
    impl::Value const first_row = impl::value_as<T>(t.impl_handle(), is_far);
    impl::Value const side = impl::value_as<T>(b.impl_handle(), is_far);
    return impl::result<1, T>(impl::own(impl::library::vsip_cxx_solve_toeplitz(first_row.get(), side.get())));
}

template <typename T, typename Block0, typename Block1, typename Block2, typename Block3>
Vector<T, Block3> toepsol(const_Vector<T, Block0> const& t, const_Vector<T, Block1> const& b,
                          const_Vector<T, Block2> const& work, Vector<T, Block3> x) {
    return x = vsip::toepsol(t, b, work);
}

}  // namespace vsip
